// What users type as an option's value: generators, models and quantities.

#include "fuzzing.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "locus/models/graph/generators.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locus;
  const std::string text = fuzz::text_of(data, size);
  fuzz::survive([&] { generate_graph(text); });
  fuzz::survive([&] { parse_named_model(text); });
  fuzz::survive([&] { format_duration(parse_duration(text)); });
  fuzz::survive([&] { format_rate(parse_rate(text)); });
  fuzz::survive([&] { format_share(parse_share(text)); });
  fuzz::survive([&] { parse_size(text); });
  return 0;
}
