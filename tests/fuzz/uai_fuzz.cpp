// UAI or CNF models, and evidence. An input is a model, then optionally | and its evidence.

#include "fuzzing.hpp"
#include "locus/models/gibbs/cnf.hpp"
#include "locus/models/gibbs/uai.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locus;
  const std::string text = fuzz::text_of(data, size);
  const std::size_t bar = std::min(text.find('|'), text.size());
  std::vector<Observation> evidence;
  fuzz::survive([&] { evidence = parse_evidence(text.substr(std::min(bar + 1, size)), "input"); });
  fuzz::survive([&] {
    const std::string model = text.substr(0, bar);
    ModelBuilder builder =
        looks_like_cnf(model) ? parse_cnf(model, "input") : parse_uai(model, "input");
    apply_evidence(evidence, "input", builder);
    std::move(builder).build();
  });
  return 0;
}
