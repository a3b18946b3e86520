#include <algorithm>

#include "locus/actors/synchronizers/inboxes.hpp"
#include "locus/actors/synchronizers/stacks.hpp"
#include "locus/actors/vertex/stack_of.hpp"

namespace locus {
namespace {

/// Awerbuch's synchronizers on the complete graph, for `--reach all`. A vertex cannot know who will
/// write to it, so it must learn that all are safe: that all their messages have been received.
///
/// Under α each tells every other so. The tree of β and the one cluster of γ are both a star:
/// each tells the first vertex, which tells all to advance. A halted vertex goes on taking part.
class CliqueSynchronizer final : public MiddleLayer {
 public:
  CliqueSynchronizer(const RunInput& input, VertexRange range, Processes& processes,
                     LinkLayer& links)
      : MiddleLayer(input, range, processes, links),
        is_star_(network_.synchronizer() != SynchronizerKind::alpha),
        inboxes_(graph_, range, processes.programs().honest().message_width()),
        members_(range.size()) {}

  void on_start(Context& context, Vertex v) {
    open_round(context, v);
    progress(context, v);
  }

  void on_frame(Context& context, Vertex v, Channel channel, Packet& frame) {
    Member& self = member(v);
    const std::uint8_t lead = frame.lead_over(self.round);
    if (frame.signal == Signal::data) {
      if (running(v) && lead <= 1) keep(v, channel, frame);
      return send(context, v, channel, {{}, frame.round, Signal::received});
    }
    // Only raw links bring signals that are repeated, stale or garbled.
    if (frame.signal == Signal::received && lead == 0 && self.unreceived > 0) --self.unreceived;
    if (frame.signal == Signal::safe && lead <= 1) ++self.others_safe[frame.round % 2];
    if (frame.signal == Signal::advance && lead == 0 && self.is_safe) advance(context, v);
    progress(context, v);
  }

  std::string waits_for(Vertex v) const {
    const Member& self = members_[v - range_.first];
    if (!running(v)) return {};
    return self.is_safe ? fmt::format("waits for all to finish round {}", self.round)
                        : fmt::format("cannot deliver its messages of round {}", self.round);
  }

 private:
  static constexpr Vertex centre = 0;

  struct Member {
    /// It goes on counting after the vertex has halted.
    std::uint32_t round = 0;
    std::uint32_t unreceived = 0;
    bool is_safe = false;
    // For the even and the odd round, since others may be one ahead.
    std::array<Vertex, 2> others_safe{};
    std::array<std::vector<Addressed>, 2> letters;
  };

  Member& member(Vertex v) { return members_[v - range_.first]; }

  void keep(Vertex v, Channel channel, Frame& frame) {
    if (!is_direct(graph_, channel)) {
      inboxes_.put(channel, frame.round, frame.payload);
    } else if (frame.payload) {
      const Vertex sender = peer_on(graph_, channel);
      member(v).letters[frame.round % 2].push_back(
          {processes_.programs().setup().id_of(sender), std::move(frame.payload), sender});
    }
  }

  void open_round(Context& context, Vertex v) {
    Member& self = member(v);
    self.is_safe = false;
    if (!running(v)) return;
    round_of(v) = self.round;
    std::vector<Addressed> received = std::exchange(self.letters[(self.round + 1) % 2], {});
    std::ranges::sort(received, {}, &Addressed::id);
    TurnExtras extras{.reach = &processes_.programs().setup(), .received = received};
    const auto post = [&](Channel channel, Message& message) {
      ++self.unreceived;
      send(context, v, channel, {std::move(message), self.round, Signal::data});
    };
    const std::span<const Message> inbox = inboxes_.open(v, self.round + 1, context.inbox);
    Arc arc = graph_.first_arc(v);
    for (Message& message : processes_.step(context, v, inbox, &extras)) {
      if (message) post(arc, message);
      ++arc;
    }
    for (Addressed& letter : extras.sent)
      post(direct_channel(graph_, letter.vertex), letter.message);
    inboxes_.clear(v, self.round + 1);
  }

  void progress(Context& context, Vertex v) {
    const Vertex others = graph_.vertex_count() - 1;
    for (Member& self = member(v); self.unreceived == 0 && (others > 0 || running(v));) {
      if (!std::exchange(self.is_safe, true)) {
        if (!is_star_) tell_all(context, v, Signal::safe);
        if (is_star_ && v != centre) tell(context, v, centre, Signal::safe);
      }
      if ((is_star_ && v != centre) || self.others_safe[self.round % 2] < others) return;
      if (is_star_) tell_all(context, v, Signal::advance);
      advance(context, v);
    }
  }

  void advance(Context& context, Vertex v) {
    Member& self = member(v);
    self.others_safe[self.round++ % 2] = 0;
    open_round(context, v);
  }

  void tell(Context& context, Vertex v, Vertex other, Signal signal) {
    send(context, v, direct_channel(graph_, other), {{}, member(v).round, signal});
  }
  void tell_all(Context& context, Vertex v, Signal signal) {
    for (Vertex other = 0; other < graph_.vertex_count(); ++other) {
      if (other != v) tell(context, v, other, signal);
    }
  }

  bool is_star_;
  Inboxes inboxes_;
  std::vector<Member> members_;
};

}  // namespace

std::unique_ptr<Stack> make_clique_stack(const RunInput& input, VertexRange range,
                                         const Monitor& monitor) {
  return std::make_unique<StackOf<CliqueSynchronizer>>(input, range, monitor);
}

}  // namespace locus
