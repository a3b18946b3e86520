#include "locus/harness/checking/explore/powers.hpp"

#include "locus/models/base/error.hpp"

namespace locus::exploring {

bool Powers::add(const std::string& name, const Protocol& protocol, LinkMode links) {
  const bool in_rounds = protocol.style() == Style::rounds;
  const bool is_raw = links == LinkMode::raw;
  if (name == "churn") return churn = true;
  if (name == "delay") return true;
  if (name == "duplicate") return duplicate = is_raw;
  if (name == "corrupt") {
    if (is_raw) throw InputError("explore cannot try every flipped bit; locus hunt draws some");
    return false;
  }

  // What one fault of this name does here, all of them may do anywhere.
  const Graph triangle(3, {{0, 1}, {0, 2}, {1, 2}});
  const Fault fault = specimen_of(name, triangle, protocol.style(), 1).value();
  const std::optional<Vertex> failing = failing_vertex_of(fault);
  std::uint32_t count = 0;
  const auto strike = [&](Vertex v, bool& power) {
    if (v != failing)
      throw InputError(
          "explore cannot try {}, which strikes a vertex that does not count as faulty", name);
    return power = true;
  };
  const auto lose = [&](bool is_masked, bool of_sender, bool of_receiver) {
    if (is_masked && !is_raw) return false;
    loses_sent |= of_sender;
    loses_received |= of_receiver;
    loses_any |= !of_sender && !of_receiver;
    return true;
  };
  const ForEachKind add_part{
      [&](const faults::Crash& it) {
        if (in_rounds && !it.when.by_round) return false;
        ++count;
        return strike(it.vertex, it.amnesia ? amnesia : crash);
      },
      [&](const faults::Corrupt& it) {
        if (!protocol.is_corruptible()) {
          throw InputError("the protocol defines no on_corrupt, so {} would do nothing", name);
        }
        ++count;
        return strike(it.vertex, corrupt);
      },
      [&](const faults::Stop& it) { return strike(it.vertex, stop); },
      [&](const faults::Cut& it) {
        const bool is_own = it.from == failing || it.to == failing;
        return lose(it.is_masked(), it.one_way ? it.from == failing : is_own,
                    it.one_way ? it.to == failing : is_own);
      },
      [&](const faults::Partition& it) {
        const bool is_own = it.side.size() == 1 && it.side[0] == failing;
        return lose(it.is_masked(), is_own, is_own);
      },
      [&](const faults::Slow& /*it*/) { return slow = !in_rounds; },
      [&](const OneOf<faults::Byzantine, faults::Lie> auto& it) {
        if constexpr (requires { it.twin; }) {
          if (it.twin)
            throw InputError(
                "explore cannot try twins; locus hunt draws them, and --lies gives explore a "
                "traitor");
        }
        if (lies.empty())
          throw InputError("{} needs --lies, the values that a traitor may send", name);
        return true;
      },
      // No order of events depends on a steady clock's speed, and reading the time is noticed.
      [](const faults::Skew& /*it*/) { return true; }};
  bool is_seen = false;
  for (const BasicFault& part : parts_of({&fault, 1}, triangle))
    is_seen |= std::visit(add_part, part);
  parts = std::max(parts, count);
  return is_seen;
}

}  // namespace locus::exploring
