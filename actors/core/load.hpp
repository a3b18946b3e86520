#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "locus/actors/core/time.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// What packets and messages queue for. The first three belong to a vertex.
enum class Resource : std::uint8_t { uplink, downlink, processor, link };
constexpr std::array<Resource, 3> host_resources{Resource::uplink, Resource::downlink,
                                                 Resource::processor};

const char* name_of(Resource resource);

template <class T>
struct ByResource {
  T& operator[](Resource resource) { return all[static_cast<std::size_t>(resource)]; }
  const T& operator[](Resource resource) const { return all[static_cast<std::size_t>(resource)]; }

  std::array<T, 4> all{};
};

/// The longest queue of each kind, in a few hundred spans of time that widen as a run goes on.
struct QueueSeries {
  /// A queue went evenly from one length to another in that time.
  void add(Resource resource, Time from, double first, Time until, double last);
  QueueSeries& operator+=(QueueSeries more);

  Time width = 1;
  std::vector<ByResource<double>> spans;

 private:
  void widen();
};

/// How hard a run's hosts have worked. Queues are in bytes, but a processor's is in messages.
struct Load {
  /// The vertex with the most of something; of several, the first.
  struct Peak {
    void raise(double other, Vertex at);

    double amount = 0;
    Vertex vertex = 0;
  };

  /// It has had `used` nanoseconds of work, which last until `free_at`. The run stops at `end`.
  void note_work(Resource resource, Vertex v, Time used, Time free_at, Time end);
  /// Turns the time of work into a share of the run, which is at least so long.
  void close(Time length);
  /// For the parts of a run before close(), or for several runs after it.
  Load& operator+=(const Load& more);

  ByResource<Peak> use;
  ByResource<Peak> queue;
  /// When all work was done.
  Time span = 0;
  /// Only of a traced run on `simulated`.
  QueueSeries series;
};

/// How a run on `actors` has kept up with real time.
struct Pace {
  /// Keeps the worse of each.
  Pace& operator+=(const Pace& more);

  /// Real time over the run's time.
  double slowdown = 1;
  /// False if nothing in the run had a time at which it was due.
  bool has_clock = false;
  /// How late events were handled, on the run's clock: the median, the 99th percentile, the most.
  std::array<Time, 3> late{};
};

}  // namespace locus
