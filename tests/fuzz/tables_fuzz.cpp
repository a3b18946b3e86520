// The table reader, lists of colours and edge lists.

#include "fuzzing.hpp"
#include "locus/models/gibbs/color_lists.hpp"
#include "locus/models/readers/table_file.hpp"
#include "locus/models/readers/text_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locus;
  const std::string text = fuzz::text_of(data, size);
  fuzz::survive([&] {
    for (const TableRow& row : parse_table(text, "input").rows) fuzz::require(!row.cells.empty());
  });
  fuzz::survive([&] { parse_color_lists(clean_text(text, "input"), "input", Graph(3, {})); });
  fuzz::read_graph(text, "edgelist");
  return 0;
}
