#include "locus/actors/synchronizers/inboxes.hpp"
#include "locus/actors/synchronizers/stacks.hpp"
#include "locus/actors/vertex/stack_of.hpp"

namespace locus {
namespace {

/// Awerbuch's α in its cheapest form. In every round a vertex sends each neighbour one frame, empty
/// if the protocol is silent, and it steps on when it has one from each neighbour that still runs.
class Alpha final : public MiddleLayer {
 public:
  Alpha(const RunInput& input, VertexRange range, Processes& processes, LinkLayer& links)
      : MiddleLayer(input, range, processes, links),
        inboxes_(graph_, range, processes.programs().honest().message_width()),
        news_(range.arc_count),
        missing_(range.size()) {}

  [[gnu::always_inline]] void prefetch(const Event& event) {
    if (event.kind != Event::Kind::packet) return links_.prefetch(event, true);
    if (event.packet.signal == Signal::none) return links_.prefetch(event, false);
    const bool ends_round = missing_[event.vertex - range_.first][event.packet.round % 2] <= 1;
    links_.prefetch(event, ends_round);
    if (ends_round) processes_.programs().honest().prefetch(event.vertex);
    inboxes_.prefetch(event.channel, event.packet.round);
    __builtin_prefetch(&news_[event.channel - range_.first_arc]);
  }

  void on_start(Context& context, Vertex v) {
    missing_[v - range_.first] = {graph_.degree(v), graph_.degree(v)};
    take_step(context, v);
    advance(context, v);
  }

  [[gnu::always_inline]] void on_frame(Context& context, Vertex v, Arc arc, Packet& frame) {
    const unsigned parity = frame.round % 2;
    std::uint8_t& news = news_[arc - range_.first_arc];
    // Only raw links bring frames that are repeated, stale or garbled.
    if (!running(v) || frame.signal != Signal::data || frame.lead_over(round_of(v)) > 1 ||
        (news & (gone | heard << parity)) != 0) {
      return;
    }
    news |= (frame.last ? heard | halting : heard) << parity;
    inboxes_.put(arc, parity, frame.payload);
    if (--missing_[v - range_.first][parity] == 0) advance(context, v);
  }

  std::string waits_for(Vertex v) const {
    if (!running(v)) return {};
    const std::uint32_t round = round_of(v);
    return fmt::format("waits for round {} from {}", round, neighbours_where(v, [&](Arc arc) {
                         return (news_[arc - range_.first_arc] & (gone | heard << round % 2)) == 0;
                       }));
  }

 private:
  // What is known of a neighbour. The first two come in a bit for even and a bit for odd rounds.
  static constexpr std::uint8_t heard = 1;
  static constexpr std::uint8_t halting = 4;
  static constexpr std::uint8_t gone = 16;

  [[gnu::noinline]] void advance(Context& context, Vertex v) {
    while (running(v) && missing_[v - range_.first][round_of(v) % 2] == 0) {
      const unsigned parity = round_of(v)++ % 2;
      close_round(v, parity);
      // An adversary need not halt, and once nobody is left to deceive it would step without end.
      if (missing_[v - range_.first][parity] == 0 && processes_.programs().is_hostile(v)) {
        return processes_.finish(context, v, Processes::Phase::halted);
      }
      take_step(context, v);
    }
  }

  /// Forgets who was heard in the round, and stops expecting those who halted in it.
  void close_round(Vertex v, unsigned parity) {
    std::array<Port, 2>& missing = missing_[v - range_.first];
    for (std::uint8_t& news : news_of(v)) {
      if ((news & halting << parity) != 0) {
        if ((news & heard << (1 - parity)) == 0) --missing[1 - parity];
        news = gone;
      } else if (news != gone) {
        news &= ~(heard << parity);
        ++missing[parity];
      }
    }
  }

  [[gnu::always_inline]] void take_step(Context& context, Vertex v) {
    const std::uint32_t round = round_of(v);
    const std::span<Message> outbox =
        processes_.step(context, v, inboxes_.open(v, round + 1, context.inbox));
    inboxes_.clear(v, round + 1);
    const std::span<const std::uint8_t> news = news_of(v);
    const bool last = !running(v);
    const Arc first_arc = graph_.first_arc(v);
    const auto send_all = [&](const auto& send_one) __attribute__((always_inline)) {
      for (Port port = 0; port < outbox.size(); ++port) {
        Frame frame{std::move(outbox[port]), round, Signal::data, last};
        if (news[port] != gone) send_one(first_arc + port, std::move(frame));
      }
    };
    if (!is_prompt(v)) [[unlikely]]
      return send_all(
          [&](Arc arc, Frame&& frame) { send_later(context, v, arc, std::move(frame)); });
    send_all([&](Arc arc, Frame&& frame) __attribute__((always_inline)) {
      links_.send(context, v, arc, std::move(frame));
    });
  }

  std::span<std::uint8_t> news_of(Vertex v) {
    return {news_.data() + (graph_.first_arc(v) - range_.first_arc), graph_.degree(v)};
  }

  Inboxes inboxes_;
  LargeVector<std::uint8_t> news_;
  /// How many frames each vertex still expects, for the even and for the odd round.
  LargeVector<std::array<Port, 2>> missing_;
};

}  // namespace

std::unique_ptr<Stack> make_alpha_stack(const RunInput& input, VertexRange range,
                                        const Monitor& monitor) {
  return std::make_unique<StackOf<Alpha>>(input, range, monitor);
}

}  // namespace locus
