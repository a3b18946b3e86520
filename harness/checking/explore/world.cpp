#include "locus/harness/checking/explore/world.hpp"

#include "locus/models/base/error.hpp"

namespace locus::exploring {

std::vector<PortTable> World::port_tables() const {
  if (!rules.powers.churn) return {};
  if (graph().max_degree() > 32) throw Refusal("--faults churn takes degrees of at most 32");
  std::vector<PortTable> tables(size());
  for (Arc arc = 0; arc < graph().arc_count(); ++arc) tables[graph().tail(arc)].push_back({arc});
  return tables;
}

std::uint32_t World::case_count() const {
  std::uint64_t count = 1;
  for (Vertex v = 0; v < size() && !rules.inputs.empty(); ++v) {
    count *= rules.inputs.size();
    if (count < no_limit) continue;
    throw Refusal("--each-input: {} inputs at {} vertices make over 4 billion cases",
                  rules.inputs.size(), size());
  }
  return static_cast<std::uint32_t>(count);
}

std::vector<std::uint32_t> World::choices_in(std::uint32_t which) const {
  const auto base = static_cast<std::uint32_t>(rules.inputs.size());
  std::vector<std::uint32_t> choices(size());
  for (Vertex v = size(); v-- > 0 && which > 0; which /= base) choices[v] = which % base;
  return choices;
}

Problem World::problem_in(std::uint32_t which) const {
  Problem given = problem;
  if (rules.inputs.empty()) return given;
  given.inputs.clear();
  for (const std::uint32_t choice : choices_in(which)) given.inputs.push_back(rules.inputs[choice]);
  return given;
}

}  // namespace locus::exploring
