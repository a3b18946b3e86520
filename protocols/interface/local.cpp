#include "locus/protocols/interface/local.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "locus/models/base/error.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/protocols/interface/message.hpp"

namespace locus {
namespace {

/// Random identifiers have twice as many bits as vertex numbers.
unsigned half_width(Vertex vertex_count) {
  return std::clamp(bits_for(vertex_count), 4U, 31U);
}

/// A Feistel network is a permutation, so the identifiers are distinct without a table of them.
class IdCipher {
 public:
  explicit IdCipher(const RunSetup& run)
      : key_(derive_seed(run.seed, "id")),
        sample_(run.sample),
        width_(half_width(run.problem->max_vertices())) {}

  std::uint64_t encipher(Vertex vertex) const {
    std::uint32_t left = 0;
    std::uint32_t right = vertex;
    for (std::uint32_t pass = 0; pass < passes; ++pass) {
      left ^= mask(right, pass);
      std::swap(left, right);
    }
    return (std::uint64_t{left} << width_) | right;
  }

  /// Past every vertex, if no vertex has this identifier.
  std::uint64_t decipher(std::uint64_t id) const {
    if (id >> (2 * width_) != 0) return id;
    auto left = static_cast<std::uint32_t>(id >> width_);
    auto right = static_cast<std::uint32_t>(id - (std::uint64_t{left} << width_));
    for (std::uint32_t pass = passes; pass-- > 0;) {
      std::swap(left, right);
      left ^= mask(right, pass);
    }
    return (std::uint64_t{left} << width_) | right;
  }

 private:
  static constexpr std::uint32_t passes = 6;

  std::uint32_t mask(std::uint32_t half, std::uint32_t pass) const {
    return philox(key_, {half, pass, 0, sample_})[0] >> (32 - width_);
  }

  std::uint64_t key_;
  std::uint32_t sample_;
  unsigned width_;
};

void require_ids(const Problem& problem) {
  if (problem.ids == Ids::none) {
    throw InputError("this protocol needs identifiers, and --ids is none");
  }
}

}  // namespace

void RunSetup::check_cancelled() const {
  if (monitor != nullptr) monitor->check();
}

const char* name_of(Medium medium) {
  constexpr std::array names{"links", "radio", "radio:cd", "beep"};
  return names.at(static_cast<std::size_t>(medium));
}

void Problem::list_ids(std::vector<std::uint64_t> by_vertex) {
  ids = Ids::listed;
  listed_ids = std::move(by_vertex);
  by_listed_id.resize(listed_ids.size());
  std::iota(by_listed_id.begin(), by_listed_id.end(), 0);
  const auto id = [&](Vertex v) { return listed_ids[v]; };
  std::ranges::sort(by_listed_id, {}, id);
  const auto twice = std::ranges::adjacent_find(by_listed_id, {}, id);
  if (twice != by_listed_id.end())
    throw InputError("two vertices have the identifier {}", id(*twice));
}

const ProtocolRole& Problem::role_of(Vertex vertex) const {
  return *std::ranges::upper_bound(roles, vertex, {}, &ProtocolRole::last);
}

Port Problem::port_of(Arc arc) const {
  return arc_ports.empty() ? arc - graph->first_arc(graph->tail(arc)) : arc_ports[arc];
}

PortTable Problem::port_table(Vertex vertex) const {
  PortTable table(graph->degree(vertex));
  for (Arc arc = graph->first_arc(vertex); arc < graph->first_arc(vertex + 1); ++arc)
    table[port_of(arc)].arc = arc;
  return table;
}

void Problem::number_ports(std::vector<Port> by_arc) {
  for (Vertex v = 0; v < next_ports.size(); ++v)
    next_ports[v] = by_arc[port_table(v)[next_ports[v]].arc];
  arc_ports = std::move(by_arc);
}

std::uint64_t RunSetup::id_of(Vertex vertex) const {
  require_ids(*problem);
  if (problem->ids == Ids::listed) return problem->listed_ids[vertex];
  return problem->ids == Ids::sequential ? vertex : IdCipher(*this).encipher(vertex);
}

std::optional<Vertex> RunSetup::vertex_with(std::uint64_t id) const {
  require_ids(*problem);
  if (problem->ids == Ids::listed) {
    const auto found = std::ranges::equal_range(problem->by_listed_id, id, {},
                                                [&](Vertex v) { return problem->listed_ids[v]; });
    return found.empty() ? std::nullopt : std::optional(found.front());
  }
  const std::uint64_t vertex = problem->ids == Ids::sequential ? id : IdCipher(*this).decipher(id);
  if (vertex >= problem->graph->vertex_count()) return std::nullopt;
  return static_cast<Vertex>(vertex);
}

std::uint64_t Local::neighbour_id(Port port) const {
  if (!problem().tells_neighbour_ids)
    throw InputError("this protocol needs its neighbours' identifiers, and --neighbour-ids is no");
  return setup_.id_of(graph().head(arc(port)));
}

Port Local::next() const {
  if (!is_oriented()) throw InputError("this protocol needs --orient ring");
  return problem().next_ports[vertex_];
}

Arc Local::arc(Port port) const {
  if (port >= degree()) throw std::out_of_range(fmt::format("there is no port {}", port));
  return setup_.ports == nullptr ? graph().first_arc(vertex_) + port : ports()[port].arc;
}

std::uint64_t Local::id_bound() const {
  if (problem().ids == Ids::sequential) return max_vertices();
  if (problem().ids == Ids::listed) {
    // With the identifiers 0 to n - 1, the largest alone would give n away.
    return std::max<std::uint64_t>(problem().listed_ids[problem().by_listed_id.back()] + 1,
                                   problem().vertex_bound.value_or(0));
  }
  return std::uint64_t{1} << (2 * half_width(max_vertices()));
}

std::string_view Local::input() const {
  return problem().inputs.empty() ? std::string_view() : problem().inputs[vertex_];
}

double Local::weight(Port port) const {
  const Arc link = arc(port);
  return problem().weights.empty() ? 1 : problem().weights[graph().edge_of(link)];
}

std::optional<std::string_view> Local::param(std::string_view name) const {
  const auto found = problem().params.find(name);
  if (found == problem().params.end()) return std::nullopt;
  return found->second;
}

std::string_view Local::role() const {
  return problem().roles.empty() ? std::string_view() : problem().role_of(vertex_).name;
}

std::vector<std::uint64_t> Local::ids_of_role(std::string_view name) const {
  const auto role = std::ranges::find(problem().roles, name, &ProtocolRole::name);
  if (role == problem().roles.end()) throw InputError("this protocol needs {} in --roles", name);
  std::vector<std::uint64_t> ids;
  for (Vertex v = role->first; v < role->last; ++v) ids.push_back(setup_.id_of(v));
  return ids;
}

}  // namespace locus
