#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "locus/actors/faults/periods.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// Something that a vertex's protocol is told of, or that makes it start afresh.
struct Incident {
  /// In the order in which simultaneous ones happen.
  enum class Kind : std::uint8_t { amnesia, link_down, link_up, corrupt };

  Moment at = 0;
  Kind kind = Kind::corrupt;
  /// The vertex's own arc of the link.
  Arc arc = 0;

  bool is_of_link() const { return kind == Kind::link_down || kind == Kind::link_up; }
  auto operator<=>(const Incident&) const = default;
};

/// How a Byzantine vertex lies, where no adversary runs in its place.
enum class Lies : std::uint8_t {
  /// It sends every message, with other numbers in it.
  numbers,
  /// It may change any part of a message, or keep silent.
  anything,
  /// It tells only the lies that the scenario spells out. In rounds it sends nothing else.
  scripted,
};

/// A second honest copy of a vertex, under the same identity.
struct Twin {
  /// These hear the twin, and all others the first copy.
  std::vector<Vertex> side;
  /// In place of the vertex's own.
  std::optional<std::string> input;
  /// Otherwise each copy hears only those who hear it.
  bool hears_all = false;

  bool operator==(const Twin&) const = default;
};

/// All that goes wrong at one vertex.
struct VertexFaults {
  struct Slowdown {
    Period period;
    double factor;
  };
  struct ToldLie {
    Moment at;
    Vertex to;
    bool addressed;
    Message message;
  };

  /// It takes no steps: it has crashed or stopped, or is absent.
  Periods down;
  Periods absent;
  /// When it stops for good. In rounds it takes that step, and only `reaches` hear it.
  Moment stop = never;
  std::vector<Vertex> reaches;
  Periods byzantine;
  Lies lies = Lies::anything;
  bool repeats = false;
  /// With one, it changes no message.
  std::optional<Twin> twin;
  /// In order.
  std::vector<ToldLie> told;
  /// Event style, by receiver: what it sends then never leaves it, so no link layer can make up for
  /// that.
  std::map<Vertex, Periods> omissions;
  std::vector<Slowdown> slowdowns;
  /// Its clock shows `clock_offset + clock_rate * time`.
  Time clock_offset = 0;
  double clock_rate = 1;
  /// In order.
  std::vector<Incident> incidents;
  Moment last_amnesia = -1;

  bool omits(Vertex to, Time now) const {
    const auto found = omissions.find(to);
    return found != omissions.end() && found->second.contains(now);
  }
};

/// Faults and changes, by vertex and by link. A run has one by time, and one by round.
class FaultSchedule {
 public:
  explicit FaultSchedule(const Graph& graph) : graph_(&graph) {}

  // To fill it in. seal() comes last.
  VertexFaults& edit(Vertex v);
  /// A crash: the links hide it, unless it is by round.
  void take_down(Vertex v, Period period);
  /// Loses what goes from one vertex to the other, on their link or by address.
  void cut(Vertex from, Vertex to, Period period);
  /// The same between the `side` and all other vertices, both ways.
  void part(std::vector<Vertex> side, Period period);
  /// The edge of this arc does not exist for that period.
  void withhold(Arc arc, Period period);
  void seal();

  /// When some fault is in force. One that makes a vertex fail for good counts only as it strikes,
  /// since a protocol must get on without that vertex.
  Periods unrest;

  bool empty() const { return empty_; }
  /// Whether links or vertices come and go.
  bool has_changes() const { return has_changes_; }
  void note_changes() {
    has_changes_ = true;
    empty_ = false;
  }
  /// When the first crash or cut begins, or `never`.
  Moment first_outage() const { return first_outage_; }
  /// Those with any fault or change of their own.
  std::span<const Vertex> faulty_vertices() const { return faulty_vertices_; }

  const VertexFaults& at(Vertex v) const {
    return vertices_[entry_of_vertex_.empty() ? 0 : entry_of_vertex_[v]];
  }
  const Periods& down(Vertex v) const { return at(v).down; }
  const Periods& cut(Arc arc) const { return of(arc).cut; }
  const Periods& missing(Arc arc) const { return of(arc).missing; }
  /// The same as cut(arc), for addressed messages between any two vertices.
  Periods cut_between(Vertex from, Vertex to) const;

  /// How long something takes that `v` starts at `now` and that would otherwise take `length`.
  Time stretched(Vertex v, Time now, Time length) const;

 private:
  struct ArcFaults {
    Periods cut;
    Periods missing;
  };
  struct Side {
    /// Sorted.
    std::vector<Vertex> vertices;
    Period period;
  };

  const ArcFaults& of(Arc arc) const {
    return arcs_[entry_of_arc_.empty() ? 0 : entry_of_arc_[arc]];
  }
  ArcFaults& edit_arc(Arc arc);
  void note_outage(Period period);

  const Graph* graph_;
  // The first entry of each table has no faults, and stands for everyone without an entry.
  std::vector<VertexFaults> vertices_{1};
  std::vector<std::uint32_t> entry_of_vertex_;
  std::vector<ArcFaults> arcs_{1};
  std::vector<std::uint32_t> entry_of_arc_;
  std::vector<Vertex> faulty_vertices_;
  std::map<Edge, Periods> cut_pairs_;
  std::vector<Side> sides_;
  bool empty_ = true;
  bool has_changes_ = false;
  Moment first_outage_ = never;
};

/// A run's faults and changes.
struct FaultSchedules {
  explicit FaultSchedules(const Graph& graph) : timed(graph), by_round(graph) {}

  FaultSchedule& of(const When& when) { return when.by_round ? by_round : timed; }
  /// The one that a protocol of this style can see.
  const FaultSchedule& seen_by(Style style) const {
    return style == Style::rounds ? by_round : timed;
  }

  FaultSchedule timed;
  FaultSchedule by_round;
};

}  // namespace locus
