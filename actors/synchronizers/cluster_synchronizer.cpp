#include "locus/actors/synchronizers/inboxes.hpp"
#include "locus/actors/synchronizers/stacks.hpp"
#include "locus/actors/vertex/stack_of.hpp"

namespace locus {
namespace {

/// Awerbuch's γ, and his β as the case of one cluster per component. A round has these stages:
///
///   1. Every message is answered by `received`; then `safe` goes up the tree.
///   2. `cluster_safe` goes down, and `neighbour_safe` over the bridges.
///   3. Once the bridges have said the same, `ready` goes up.
///   4. `advance` goes down, and each vertex takes its next step.
///
/// β skips 2 and 3. A halted vertex passes signals on until its whole
/// cluster has halted, which the `last` flag of the safety signals tells.
class ClusterSynchronizer final : public MiddleLayer {
 public:
  ClusterSynchronizer(const RunInput& input, VertexRange range, Processes& processes,
                      LinkLayer& links)
      : MiddleLayer(input, range, processes, links),
        roles_(network_.cluster_roles()),
        inboxes_(graph_, range, processes.programs().honest().message_width()),
        ports_(range.arc_count),
        members_(range.size()) {}

  void on_start(Context& context, Vertex v) {
    open_round(context, v);
    progress(context, v);
  }

  void on_frame(Context& context, Vertex v, Arc arc, Packet& frame) {
    Member& self = member(v);
    PortState& state = port(arc);
    const std::uint8_t lead = frame.lead_over(self.round);
    if (frame.signal == Signal::data) {
      if (running(v) && lead <= 1) inboxes_.put(arc, frame.round, frame.payload);
      return send(context, v, arc, {{}, frame.round, Signal::received});
    }
    if (frame.signal == Signal::neighbour_safe && lead == 1) {
      state.ahead = true;
      state.halting_ahead = frame.last;
      return;
    }
    // Only raw links bring signals that are repeated, stale or garbled.
    if (lead != 0 || (state.awaited & bit(frame.signal)) == 0) return;
    state.awaited &= ~bit(frame.signal);

    if (frame.signal == Signal::received || frame.signal == Signal::safe) {
      --self.before_safe;
      if (frame.signal == Signal::safe && !frame.last) self.all_halted = false;
    } else if (frame.signal == Signal::neighbour_safe || frame.signal == Signal::ready) {
      --self.before_ready;
      if (frame.signal == Signal::neighbour_safe) state.gone = frame.last;
    } else if (frame.signal == Signal::cluster_safe) {
      self.all_halted = frame.last;
      spread_safety(context, v);
    } else {
      advance(context, v);
    }
    progress(context, v);
  }

  std::string waits_for(Vertex v) const {
    if (!running(v)) return {};
    const bool is_gamma = network_.synchronizer() == SynchronizerKind::gamma;
    for (const Signal signal : {Signal::received, Signal::safe, Signal::cluster_safe,
                                Signal::neighbour_safe, Signal::ready, Signal::advance}) {
      if (!is_gamma && (signal == Signal::cluster_safe || signal == Signal::ready)) continue;
      const std::string names = neighbours_where(
          v, [&](Arc arc) { return (ports_[arc - range_.first_arc].awaited & bit(signal)) != 0; });
      if (names.empty()) continue;
      return fmt::format("waits for \"{}\" in round {} from {}", label_of({.signal = signal}),
                         round_of(v), names);
    }
    return "was misled by a garbled signal";
  }

 private:
  enum class Stage : std::uint8_t { gathering_safe, told_safe, gathering_ready, told_ready, done };

  struct PortState {
    /// A bit for each Signal that is due on this port in the present round.
    std::uint8_t awaited = 0;
    /// A bridge's signal for the next round has come already.
    bool ahead = false;
    /// That signal, and then the present one, said that the other cluster has halted.
    bool halting_ahead = false;
    bool gone = false;
  };

  struct Member {
    /// It goes on counting after the vertex has halted.
    std::uint32_t round = 0;
    /// How many signals it lacks before it can report `safe`, and `ready`.
    Port before_safe = 0;
    Port before_ready = 0;
    Stage stage = Stage::gathering_safe;
    /// Whether all have halted in its subtree, and later in its cluster.
    bool all_halted = false;
    bool is_root = true;
  };

  static std::uint8_t bit(Signal signal) { return 1U << static_cast<unsigned>(signal); }
  Member& member(Vertex v) { return members_[v - range_.first]; }
  PortState& port(Arc arc) { return ports_[arc - range_.first_arc]; }

  void open_round(Context& context, Vertex v) {
    Member& self = member(v);
    self = {.round = self.round};
    if (running(v)) take_step(context, v);
    self.all_halted = !running(v);
    for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); ++arc) {
      PortState& state = port(arc);
      if (roles_[arc] == ClusterRole::child) {
        state.awaited |= bit(Signal::safe) | bit(Signal::ready);
        ++self.before_safe;
        ++self.before_ready;
      } else if (roles_[arc] == ClusterRole::parent) {
        state.awaited |= bit(Signal::cluster_safe) | bit(Signal::advance);
        self.is_root = false;
      } else if (roles_[arc] == ClusterRole::bridge && !state.gone) {
        if (std::exchange(state.ahead, false)) {
          state.gone = state.halting_ahead;
        } else {
          state.awaited |= bit(Signal::neighbour_safe);
          ++self.before_ready;
        }
      }
    }
  }

  void take_step(Context& context, Vertex v) {
    const std::uint32_t round = round_of(v) = member(v).round;
    const std::span<const Message> inbox = inboxes_.open(v, round + 1, context.inbox);
    Arc arc = graph_.first_arc(v);
    for (Message& message : processes_.step(context, v, inbox)) {
      if (message) {
        port(arc).awaited |= bit(Signal::received);
        ++member(v).before_safe;
        send(context, v, arc, {std::move(message), round, Signal::data});
      }
      ++arc;
    }
    inboxes_.clear(v, round + 1);
  }

  /// Takes the vertex through every stage that needs no further signal.
  void progress(Context& context, Vertex v) {
    for (Member& self = member(v);;) {
      const bool safe = self.stage == Stage::gathering_safe && self.before_safe == 0;
      const bool ready = self.stage == Stage::gathering_ready && self.before_ready == 0;
      if (!safe && !ready) return;
      if (!self.is_root) {
        self.stage = safe ? Stage::told_safe : Stage::told_ready;
        return tell(context, v, ClusterRole::parent, safe ? Signal::safe : Signal::ready);
      }
      if (safe && network_.synchronizer() == SynchronizerKind::gamma) {
        spread_safety(context, v);
      } else if (self.all_halted) {
        self.stage = Stage::done;
      } else {
        advance(context, v);
      }
    }
  }

  void spread_safety(Context& context, Vertex v) {
    tell(context, v, ClusterRole::child, Signal::cluster_safe);
    tell(context, v, ClusterRole::bridge, Signal::neighbour_safe);
    member(v).stage = member(v).all_halted ? Stage::done : Stage::gathering_ready;
  }

  void advance(Context& context, Vertex v) {
    tell(context, v, ClusterRole::child, Signal::advance);
    ++member(v).round;
    open_round(context, v);
  }

  void tell(Context& context, Vertex v, ClusterRole role, Signal signal) {
    const Member& self = member(v);
    for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); ++arc) {
      if (roles_[arc] == role && !port(arc).gone) {
        send(context, v, arc, {{}, self.round, signal, self.all_halted});
      }
    }
  }

  const std::vector<ClusterRole>& roles_;
  Inboxes inboxes_;
  std::vector<PortState> ports_;
  std::vector<Member> members_;
};

}  // namespace

std::unique_ptr<Stack> make_cluster_stack(const RunInput& input, VertexRange range,
                                          const Monitor& monitor) {
  return std::make_unique<StackOf<ClusterSynchronizer>>(input, range, monitor);
}

}  // namespace locus
