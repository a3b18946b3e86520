#pragma once

#include <optional>
#include <span>
#include <vector>

#include "locus/actors/core/channel.hpp"
#include "locus/actors/faults/schedule.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// Brings a vertex's ports up to date. `port` is that of the incident's link, or for one that has
/// never been up the next free one. Returns what the protocol is to be told, if anything.
std::optional<Stimulus> apply_incident(const Incident& incident, PortTable& ports, Port port);

/// How far a range of vertices has come through its incidents, and the ports that these have made.
/// Different vertices may be used from different threads at once.
class Incidents {
 public:
  /// A vertex starts with the links that it has when it first runs.
  Incidents(const Problem& problem, const FaultSchedule& schedule, VertexRange range);

  /// For RunSetup. Null unless the network changes, or the problem numbers the ports.
  const std::vector<PortTable>* ports() const { return tables_.empty() ? nullptr : &tables_; }

  /// When the vertex's next incident is, or `never`.
  Moment next(Vertex v) const;
  /// Those up to `now` that have not been taken before.
  std::span<const Incident> take(Vertex v, Moment now);
  /// As apply_incident.
  std::optional<Stimulus> apply(Vertex v, const Incident& incident);
  /// No port if the link has never been up.
  std::optional<Port> port_of(Arc arc) const;

 private:
  static constexpr Port no_port = ~Port{0};

  const FaultSchedule& schedule_;
  VertexRange range_;
  /// By vertex of the range; empty if there are no faults.
  std::vector<std::uint32_t> taken_;
  std::vector<PortTable> tables_;
  std::vector<Port> port_of_arc_;
};

}  // namespace locus
