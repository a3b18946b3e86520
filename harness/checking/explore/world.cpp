#include "locus/harness/checking/explore/world.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"

namespace locus::exploring {

PortTable World::port_table(Vertex v) const {
  return has_port_tables() ? problem.port_table(v) : PortTable();
}

std::vector<PortTable> World::port_tables() const {
  std::vector<PortTable> tables;
  for (Vertex v = 0; has_port_tables() && v < size(); ++v) tables.push_back(port_table(v));
  return tables;
}

bool World::is_up(Words state, Arc arc) const {
  const Word ends =
      state[field::entries + graph().tail(arc)] | state[field::entries + graph().head(arc)];
  const Words gaps = state.subspan(first_gap(), first_parcel() - first_gap());
  return (ends & entry::absent) == 0 &&
         std::ranges::count(gaps, gap::of(std::min(arc, graph().reverse(arc)))) == 0;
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
