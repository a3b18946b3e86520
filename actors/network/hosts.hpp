#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "locus/actors/core/load.hpp"
#include "locus/actors/network/timeline.hpp"

namespace locus {

/// What all of a vertex's traffic shares. A value is bits a second, or for a processor the
/// nanoseconds that a message takes. With 0 there is no limit.
struct Hosts {
  double value(Resource resource, Vertex v, Time now) const {
    if (!spells.empty()) {
      if (const double* value = spell_at(resource, v, now)) return *value;
    }
    return own[resource].empty() ? usual[resource] : own[resource][v];
  }
  /// When the value next changes after `now`, or `never`.
  Time next_change(Resource resource, Vertex v, Time now) const;
  bool changes(Resource resource, Vertex v) const {
    return !spells.empty() && next_change(resource, v, -1) != never;
  }
  /// Whether it is ever limited: at this vertex, or at any.
  bool limits(Resource resource, Vertex v) const {
    return value(resource, v, 0) > 0 || changes(resource, v);
  }
  bool limits(Resource resource) const;
  /// Whether packets wait for each other, or are lost, other than in a link's endless queue.
  bool have_queues() const {
    return queue > 0 || limits(Resource::uplink) || limits(Resource::downlink);
  }

  ByResource<double> usual;
  /// By vertex, in place of `usual`; or empty.
  ByResource<std::vector<double>> own;
  /// These replace both while they last.
  std::map<std::pair<Resource, Vertex>, Timeline<double>> spells;
  /// A packet that finds so many bytes waiting is lost. With 0 none is.
  std::uint64_t queue = 0;

 private:
  const double* spell_at(Resource resource, Vertex v, Time now) const;
};

/// Where the vertices are, if a table gives the delays between places.
struct Sites {
  bool empty() const { return of_vertex.empty(); }
  Duration delay(Vertex from, Vertex to) const {
    return delays[of_vertex[from] * names.size() + of_vertex[to]];
  }

  /// Those that have a vertex.
  std::vector<std::string> names;
  std::vector<std::uint32_t> of_vertex;
  /// A row for each sender's site.
  std::vector<Duration> delays;
  /// How many of them the table did not have.
  std::uint64_t gaps = 0;
};

}  // namespace locus
