#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "locus/models/base/random.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/ports.hpp"

namespace locus {

class Monitor;
struct Share;
class Shares;

/// Distinct random identifiers, the vertices' own numbers, the port-numbering model, or a list.
enum class Ids : std::uint8_t { random, sequential, none, listed };

/// How a round's messages reach the neighbours: each on its own link, or all through the air.
enum class Medium : std::uint8_t { links, radio, radio_cd, beep };
const char* name_of(Medium medium);

/// The vertices first ≤ v < last, which play one part in a protocol.
struct ProtocolRole {
  std::string name;
  Vertex first = 0;
  Vertex last = 0;
  /// False where only other roles have to halt.
  bool must_halt = true;
};

/// What is handed out to the vertices before a run. Each sees only its part, through Local.
struct Problem {
  const Graph* graph = nullptr;
  Ids ids = Ids::random;
  /// One per vertex, or none.
  std::vector<std::string> inputs;
  /// By edge index, or none.
  std::vector<double> weights;
  std::map<std::string, std::string, std::less<>> params;
  std::optional<std::uint32_t> iterations;
  /// Marks one vertex of each component, or none at all. If it is empty, vertex 0 is the only root.
  std::vector<bool> roots;
  /// The model, for a user's sampler.
  const Shares* shares = nullptr;
  /// By vertex, the port that leads on round an oriented ring; or none.
  std::vector<Port> next_ports;
  /// Whether a vertex may send to any identifier.
  bool reach_all = false;
  /// With Ids::listed: the identifiers by vertex, and the vertices in the order of those.
  std::vector<std::uint64_t> listed_ids;
  std::vector<Vertex> by_listed_id;
  /// In the order of their vertices, or none.
  std::vector<ProtocolRole> roles;
  Medium medium = Medium::links;
  /// By arc, the number of its port. With none, ports follow the order of the vertices.
  std::vector<Port> arc_ports;
  /// What the vertices are told in place of n and Δ.
  std::optional<Vertex> vertex_bound;
  std::optional<Port> degree_bound;
  bool tells_neighbour_ids = true;

  const ProtocolRole& role_of(Vertex vertex) const;
  bool has_noise() const { return medium == Medium::radio_cd || medium == Medium::beep; }
  Vertex max_vertices() const { return vertex_bound.value_or(graph->vertex_count()); }
  Port max_degree() const { return degree_bound.value_or(graph->max_degree()); }
  /// These two are for a network that has all its links from the start.
  Port port_of(Arc arc) const;
  PortTable port_table(Vertex vertex) const;
  /// Sets `arc_ports`. An oriented ring keeps its direction.
  void number_ports(std::vector<Port> by_arc);
  /// Gives each vertex the identifier in its place. Throws InputError unless they are distinct.
  void list_ids(std::vector<std::uint64_t> by_vertex);
};

/// One run of a problem.
struct RunSetup {
  const Problem* problem = nullptr;
  std::uint64_t seed = 0;
  std::uint32_t sample = 0;
  /// The vertices that this process hosts: first ≤ v < last.
  Vertex first = 0;
  Vertex last = 0;
  /// By vertex, its ports as they are at present. Null unless the network changes, or the problem
  /// numbers them.
  const std::vector<PortTable>* ports = nullptr;
  /// A hint: only the vertices marked here will be run.
  const std::vector<bool>* only = nullptr;
  /// A hint: a vertex's output will be asked for after each of its turns.
  bool watched = false;
  /// Can cancel the making of the vertices.
  const Monitor* monitor = nullptr;

  /// Throws Interrupted once the run is cancelled.
  void check_cancelled() const;
  /// Throws InputError under `--ids none`.
  std::uint64_t id_of(Vertex vertex) const;
  std::optional<Vertex> vertex_with(std::uint64_t id) const;
};

/// All that a vertex knows at the start. Valid only during the call that it is passed to.
class Local {
 public:
  Local(const RunSetup& setup, Vertex vertex) : setup_(setup), vertex_(vertex) {}

  /// The vertex's row in whatever table holds its own share of a model. Not an identifier.
  Vertex index() const { return vertex_; }
  /// For such a table: the port of an arc that leaves this vertex.
  Port port_of(Arc arc) const { return problem().port_of(arc); }
  /// How many ports it has. On a network that changes, some of them may be down.
  Port degree() const {
    return setup_.ports == nullptr ? graph().degree(vertex_) : static_cast<Port>(ports().size());
  }
  bool is_up(Port port) const { return setup_.ports == nullptr || ports().at(port).up; }
  /// Upper bounds on n and Δ.
  Vertex max_vertices() const { return problem().max_vertices(); }
  Port max_degree() const { return problem().max_degree(); }

  bool has_id() const { return problem().ids != Ids::none; }
  /// Distinct, and below id_bound(). Throws InputError under `--ids none`.
  std::uint64_t id() const { return setup_.id_of(vertex_); }
  std::uint64_t id_bound() const;
  bool has_neighbour_ids() const { return has_id() && problem().tells_neighbour_ids; }
  /// Throws InputError unless it has them.
  std::uint64_t neighbour_id(Port port) const;

  bool is_oriented() const { return !problem().next_ports.empty(); }
  /// The ports that lead on and back round a ring. They throw InputError without `--orient ring`.
  Port next() const;
  Port previous() const { return 1 - next(); }

  /// Whether a protocol that needs an initiator starts here.
  bool is_root() const { return problem().roots.empty() ? vertex_ == 0 : problem().roots[vertex_]; }
  /// Empty without `--inputs`.
  std::string_view input() const;
  /// 1 without `--weight`.
  double weight(Port port) const;
  std::optional<std::string_view> param(std::string_view name) const;
  std::optional<std::uint32_t> iterations() const { return problem().iterations; }

  /// Its name in `--roles`, or empty.
  std::string_view role() const;
  /// The identifiers of those who have a role. Throws InputError if `--roles` does not name it.
  std::vector<std::uint64_t> ids_of_role(std::string_view name) const;

  /// A user's sampler's part of the model; see share.hpp. Throws InputError without a model.
  Share share() const;

  RandomStream stream() const { return {setup_.seed, setup_.sample, vertex_}; }
  /// Lets Ctrl-C end a constructor that takes long.
  void check_cancelled() const { setup_.check_cancelled(); }

 private:
  const Problem& problem() const { return *setup_.problem; }
  const Graph& graph() const { return *problem().graph; }
  const PortTable& ports() const { return (*setup_.ports)[vertex_]; }
  Arc arc(Port port) const;

  const RunSetup& setup_;
  Vertex vertex_;
};

}  // namespace locus
