#include "locus/actors/faults/incidents.hpp"

#include <algorithm>

namespace locus {
namespace {

/// When the vertex first runs; 0 if it never does.
Moment first_moment(const VertexFaults& faults) {
  const Moment first = faults.down.next_gap_from(0);
  return first == never ? 0 : first;
}

}  // namespace

std::optional<Stimulus> apply_incident(const Incident& incident, PortTable& ports, Port port) {
  if (incident.kind == Incident::Kind::amnesia) return std::nullopt;
  if (incident.kind == Incident::Kind::corrupt) return Stimulus{.kind = Stimulus::Kind::corrupt};
  if (port == ports.size()) ports.push_back({incident.arc});
  const bool up = ports[port].up = incident.kind == Incident::Kind::link_up;
  return Stimulus{.kind = up ? Stimulus::Kind::link_up : Stimulus::Kind::link_down, .port = port};
}

Incidents::Incidents(const Problem& problem, const FaultSchedule& schedule, VertexRange range)
    : schedule_(schedule), range_(range), taken_(schedule.empty() ? 0 : range.size()) {
  if (!schedule.has_changes() && problem.arc_ports.empty()) return;
  tables_.resize(problem.graph->vertex_count());
  port_of_arc_.assign(range.arc_count, no_port);
  for (Vertex v = range.first; v < range.last; ++v) {
    const Moment first = first_moment(schedule.at(v));
    for (const auto& [arc, up] : problem.port_table(v)) {
      if (schedule.missing(arc).contains(first)) continue;
      port_of_arc_[arc - range.first_arc] = static_cast<Port>(tables_[v].size());
      tables_[v].push_back({arc});
    }
  }
}

Moment Incidents::next(Vertex v) const {
  if (taken_.empty()) return never;
  const std::vector<Incident>& all = schedule_.at(v).incidents;
  const std::uint32_t taken = taken_[v - range_.first];
  return taken < all.size() ? all[taken].at : never;
}

std::span<const Incident> Incidents::take(Vertex v, Moment now) {
  if (next(v) > now || next(v) == never) return {};
  const std::span<const Incident> all = schedule_.at(v).incidents;
  std::uint32_t& taken = taken_[v - range_.first];
  // What came before a vertex first ran is part of how it starts, unless it scrambles its state.
  const Incident first_that_counts{first_moment(schedule_.at(v)), Incident::Kind::corrupt};
  while (taken < all.size() && all[taken] < first_that_counts && all[taken].at <= now) ++taken;
  const std::uint32_t first = taken;
  while (taken < all.size() && all[taken].at <= now) ++taken;
  return all.subspan(first, taken - first);
}

std::optional<Stimulus> Incidents::apply(Vertex v, const Incident& incident) {
  PortTable none;
  if (!incident.is_of_link()) return apply_incident(incident, none, 0);
  Port& port = port_of_arc_[incident.arc - range_.first_arc];
  if (port == no_port) port = static_cast<Port>(tables_[v].size());
  return apply_incident(incident, tables_[v], port);
}

std::optional<Port> Incidents::port_of(Arc arc) const {
  const Port port = port_of_arc_[arc - range_.first_arc];
  return port == no_port ? std::nullopt : std::optional(port);
}

}  // namespace locus
