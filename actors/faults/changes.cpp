#include "locus/actors/faults/changes.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Plays the changes in order, and enters the periods of absence that they make.
class ChangePlayer {
 public:
  ChangePlayer(const Changes& changes, const Graph& graph, FaultSchedule& schedule)
      : graph_(graph),
        schedule_(schedule),
        vertex_gone_(graph.vertex_count(), present),
        edge_gone_(graph.arc_count(), present) {
    for (const Vertex v : changes.late_vertices) vertex_gone_[v] = 0;
    for (const auto [u, v] : changes.late_edges) edge_gone_[edge_key(u, v)] = 0;
  }

  void play(const Change& change, std::size_t index) {
    index_ = index;
    const Vertex v = change.vertex;
    if (change.kind == Change::Kind::join) join(v, change.at);
    require_present(v);
    if (change.kind == Change::Kind::leave) return leave(v, change.at);
    for (const Vertex other : change.others) {
      require_present(other);
      if (other == v) fail(fmt::format("vertex {} cannot be its own neighbour", name(v)));
      const Arc arc = edge_key(v, other);
      const bool exists = edge_gone_[arc] == present;
      if (exists != (change.kind == Change::Kind::remove_edge)) fail_at_edge(v, other, exists);
      exists ? remove_edge(arc, change.at) : add_edge(arc, change.at);
    }
  }

  void finish() {
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      if (vertex_gone_[v] != present) enter_absence(v, {vertex_gone_[v], never});
    }
    for (Arc arc = 0; arc < graph_.arc_count(); ++arc) {
      if (edge_gone_[arc] != present) schedule_.withhold(arc, {edge_gone_[arc], never});
    }
    for (const auto& [arc, absence] : unentered_) schedule_.withhold(arc, absence);
  }

 private:
  static constexpr Moment present = -1;

  void join(Vertex v, Moment at) {
    if (vertex_gone_[v] == present) {
      fail(fmt::format(
          "vertex {} is there already: it joins under a new name, or after it has left", name(v)));
    }
    if (at == vertex_gone_[v] && at > 0) {
      fail(fmt::format("vertex {} leaves and joins at the same moment", name(v)));
    }
    enter_absence(v, {std::exchange(vertex_gone_[v], present), at});
  }

  void leave(Vertex v, Moment at) {
    vertex_gone_[v] = at;
    for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); ++arc) {
      const Arc key = std::min(arc, graph_.reverse(arc));
      if (edge_gone_[key] == present) remove_edge(key, at);
    }
  }

  void enter_absence(Vertex v, Period period) {
    if (period.start == period.end) return;
    VertexFaults& faults = schedule_.edit(v);
    faults.absent.add(period);
    faults.down.add(period);
    if (period.start > 0 && period.end != never) {
      faults.incidents.push_back({period.start, Incident::Kind::amnesia});
    }
  }

  // An absence is entered only when the next begins, or at the end. An edge that comes and goes in
  // one moment then never comes at all.
  void add_edge(Arc arc, Moment at) {
    unentered_[arc] = {std::exchange(edge_gone_[arc], present), at};
  }
  void remove_edge(Arc arc, Moment at) {
    edge_gone_[arc] = at;
    const auto earlier = unentered_.extract(arc);
    if (!earlier) return;
    const Period absence = earlier.mapped();
    if (absence.end == at) {
      edge_gone_[arc] = absence.start;
    } else {
      schedule_.withhold(arc, absence);
    }
  }

  Arc edge_key(Vertex u, Vertex v) const {
    const std::optional<Arc> arc = graph_.find_arc(std::min(u, v), std::max(u, v));
    if (!arc) fail_at_edge(u, v, false);
    return *arc;
  }
  void require_present(Vertex v) const {
    if (vertex_gone_[v] != present)
      fail(fmt::format("vertex {} is not there at that moment", name(v)));
  }
  std::string name(Vertex v) const { return in_quotes(graph_.name(v)); }
  [[noreturn]] void fail_at_edge(Vertex u, Vertex v, bool exists) const {
    fail(fmt::format("the edge between {} and {} is {}", name(u), name(v),
                     exists ? "there already" : "not there at that moment"));
  }
  [[noreturn]] void fail(const std::string& cause) const { throw ImpossibleChange(index_, cause); }

  const Graph& graph_;
  FaultSchedule& schedule_;
  /// Since when each vertex, and each edge by its lower arc, has been away.
  std::vector<Moment> vertex_gone_;
  std::vector<Moment> edge_gone_;
  /// The latest absence of each edge that has come back.
  std::unordered_map<Arc, Period> unentered_;
  std::size_t index_ = 0;
};

/// Edges alone do not depend on each other, so such a list, as that of contacts, can be played as
/// it stands. That is several times quicker than jumping from edge to edge.
bool goes_edge_by_edge(const std::vector<Change>& list) {
  const auto is_of_edge = [](const Change& it) {
    return it.kind <= Change::Kind::remove_edge && it.others.size() == 1;
  };
  return std::ranges::all_of(list, is_of_edge) &&
         std::ranges::is_sorted(list, {}, [](const Change& it) {
           return std::tuple(std::min(it.vertex, it.others[0]), std::max(it.vertex, it.others[0]),
                             it.at);
         });
}

}  // namespace

const char* name_of(Change::Kind kind) {
  constexpr std::array names{"add-edge", "remove-edge", "join", "leave"};
  return names.at(static_cast<std::size_t>(kind));
}

void apply(const Changes& changes, const Graph& graph, FaultSchedules& schedules) {
  if (changes.empty()) return;
  FaultSchedule& schedule = changes.by_round ? schedules.by_round : schedules.timed;
  schedule.note_changes();
  std::vector<std::size_t> order(changes.list.size());
  std::iota(order.begin(), order.end(), 0);
  if (!goes_edge_by_edge(changes.list))
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(changes.list[i].at, i); });
  ChangePlayer player(changes, graph, schedule);
  for (const std::size_t index : order) player.play(changes.list[index], index);
  player.finish();
}

}  // namespace locus
