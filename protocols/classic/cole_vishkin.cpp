#include <fmt/core.h>

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/classic/algorithms.hpp"
#include "locus/protocols/interface/machine.hpp"

namespace locus::classic {
namespace {

constexpr Arc no_arc = ~Arc{0};

/// Colours with 3 colours in log* n + O(1) rounds, where each vertex has at most one parent.
class ColeVishkin {
 public:
  ColeVishkin(const Local& local, const std::vector<Arc>& parents)
      : parent_(parents[local.index()] == no_arc ? no_port : local.port_of(parents[local.index()])),
        colour_(local.id()),
        bound_(local.id_bound()) {}

  void step(Round& round) {
    if (round.number() > 0) {
      // A root makes up a parent whose colour differs from its own.
      const std::uint64_t above = parent_ == no_port
                                      ? colour_ == 0
                                      : MessageReader(round.inbox()[parent_]).get_below(bound_);
      if (bound_ > 6) {
        shrink(above);
      } else {
        drop_top_colour(above);
      }
    }
    if (bound_ <= 3) return round.halt();
    for (Port port = 0; port < round.degree(); ++port) {
      if (port != parent_) round.send(port, Message().put_below(colour_, bound_));
    }
  }

  std::uint64_t output() const { return colour_; }
  std::string describe() const { return fmt::format("colour {} of {}", colour_, bound_); }
  static unsigned message_width(const Local& local, const std::vector<Arc>& /*parents*/) {
    return bits_for(local.id_bound());
  }
  static std::string describe_message(const Message& message, const std::vector<Arc>& /*parents*/) {
    return fmt::format("colour {}", message.peek(0, 64));
  }

 private:
  /// The new colour is the place of a bit that differs from the parent's, and that bit.
  void shrink(std::uint64_t above) {
    const unsigned width = bits_for(bound_);
    const std::uint64_t place = std::min<unsigned>(std::countr_zero(colour_ ^ above), width - 1);
    colour_ = 2 * place + ((colour_ >> place) & 1U);
    bound_ = 2 * std::uint64_t{width};
  }

  /// Two rounds. Everyone takes its parent's colour, so that siblings agree. A vertex then sees
  /// just two colours, and those of the top colour move to a third.
  void drop_top_colour(std::uint64_t above) {
    if (!below_) {
      below_ = std::exchange(colour_, above);
      return;
    }
    if (colour_ == --bound_) {
      for (colour_ = 0; colour_ == above || colour_ == *below_;) ++colour_;
    }
    below_.reset();
  }

  Port parent_;
  std::uint64_t colour_;
  std::uint64_t bound_;
  /// The children's colour, between those two rounds.
  std::optional<std::uint64_t> below_;
};

/// The orientation is the algorithm's input: trees point inwards, and a cycle points one way round.
std::vector<Arc> orient(const Graph& graph) {
  std::vector<Arc> parents(graph.vertex_count(), no_arc);
  std::vector<Port> unoriented(graph.vertex_count());
  std::vector<bool> oriented(graph.arc_count());
  for (Vertex v = 0; v < graph.vertex_count(); ++v) unoriented[v] = graph.degree(v);
  // Leaves go first. What remains should be cycles, and each unravels once it is cut.
  for (const Port edges_left : {1U, 2U}) {
    for (Vertex start = 0; start < graph.vertex_count(); ++start) {
      if (unoriented[start] != edges_left) continue;
      for (Vertex v = start; parents[v] == no_arc && (v == start || unoriented[v] == 1);) {
        Arc arc = graph.first_arc(v);
        while (oriented[arc]) ++arc;
        oriented[arc] = oriented[graph.reverse(arc)] = true;
        parents[v] = arc;
        --unoriented[v];
        v = graph.head(arc);
        --unoriented[v];
      }
    }
  }
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (unoriented[v] == 0) continue;
    throw InputError(
        "cole-vishkin is for paths, cycles and trees, and the component of vertex {} has more than "
        "one cycle; linial colours any graph",
        printable(graph.name(v)));
  }
  return parents;
}

}  // namespace

std::shared_ptr<const Protocol> cole_vishkin(const Graph& graph) {
  return make_protocol<ColeVishkin>("cole-vishkin", orient(graph));
}

}  // namespace locus::classic
