// Telling a format from the content, and the code around the XML, DOT and JSON libraries.

#include "fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locus;
  const std::string text = fuzz::text_of(data, size);
  fuzz::read_graph(text, "");
  return 0;
}
