#include "locus/actors/synchronizers/inboxes.hpp"
#include "locus/actors/vertex/middle_layers.hpp"

namespace locus {
namespace {

/// Awerbuch's α in its cheapest form. In every round a vertex sends each neighbour one frame, empty
/// if the protocol is silent, and it steps on when it has one from each neighbour that still runs.
class Alpha final : public Stack {
 public:
  Alpha(const RunInput& input, Vertex first, Vertex last, const Monitor& monitor)
      : Stack(input, first, last, monitor),
        inboxes_(graph_, first_arc_, arc_count_),
        news_(arc_count_),
        missing_(last - first) {}

  std::size_t handle_until(Context& context, std::span<Event> events, Time horizon) override {
    return handle_until_as(*this, context, events, horizon);
  }

 private:
  friend Stack;

  // What is known of a neighbour. The first two come in a bit for even and a bit for odd rounds.
  static constexpr std::uint8_t heard = 1;
  static constexpr std::uint8_t halting = 4;
  static constexpr std::uint8_t gone = 16;

  [[gnu::always_inline]] void prefetch(const Event& event) {
    if (event.kind != Event::Kind::packet) return links_.prefetch(event, true);
    if (event.packet.signal == Signal::none) return links_.prefetch(event, false);
    const bool ends_round = missing_[event.vertex - first_][event.packet.round % 2] <= 1;
    links_.prefetch(event, ends_round);
    if (ends_round) program_->prefetch(event.vertex);
    __builtin_prefetch(&inboxes_.at(event.arc, event.packet.round));
    __builtin_prefetch(&news_[event.arc - first_arc_]);
  }

  void on_start(Context& context, Vertex v) override {
    missing_[v - first_] = {graph_.degree(v), graph_.degree(v)};
    take_step(context, v);
    advance(context, v);
  }

  [[gnu::always_inline]] void on_frame(Context& context, Vertex v, Arc arc, Frame& frame) override {
    const unsigned parity = frame.round % 2;
    std::uint8_t& news = news_[arc - first_arc_];
    // Only raw links bring frames that are repeated, stale or garbled.
    if (!running(v) || frame.signal != Signal::data || frame.lead_over(life(v).round) > 1 ||
        (news & (gone | heard << parity)) != 0) {
      return;
    }
    news |= (frame.last ? heard | halting : heard) << parity;
    inboxes_.at(arc, parity) = std::move(frame.payload);
    if (--missing_[v - first_][parity] == 0) advance(context, v);
  }

  [[gnu::noinline]] void advance(Context& context, Vertex v) {
    while (running(v) && missing_[v - first_][life(v).round % 2] == 0) {
      close_round(v, life(v).round++ % 2);
      take_step(context, v);
    }
  }

  /// Forgets who was heard in the round, and stops expecting those who halted in it.
  void close_round(Vertex v, unsigned parity) {
    std::array<Port, 2>& missing = missing_[v - first_];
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
    const std::uint32_t round = life(v).round;
    const std::span<Message> inbox = inboxes_.of(v, round + 1);
    const std::span<Message> outbox = step(context, v, inbox);
    const std::span<const std::uint8_t> news = news_of(v);
    const bool last = !running(v);
    const Arc first_arc = graph_.first_arc(v);
    for (Port port = 0; port < outbox.size(); ++port) {
      inbox[port] = Message();
      Frame frame{std::move(outbox[port]), round, Signal::data, last};
      if (news[port] != gone) links_.send(context, v, first_arc + port, std::move(frame));
    }
  }

  std::span<std::uint8_t> news_of(Vertex v) {
    return {news_.data() + (graph_.first_arc(v) - first_arc_), graph_.degree(v)};
  }

  std::string waits_for(Vertex v) const override {
    if (!running(v)) return {};
    const std::uint32_t round = life(v).round;
    return fmt::format("waits for round {} from {}", round, neighbours_where(v, [&](Arc arc) {
                         return (news_[arc - first_arc_] & (gone | heard << round % 2)) == 0;
                       }));
  }

  Inboxes inboxes_;
  LargeVector<std::uint8_t> news_;
  /// How many frames each vertex still expects, for the even and for the odd round.
  LargeVector<std::array<Port, 2>> missing_;
};

}  // namespace

std::unique_ptr<Stack> make_alpha_stack(const RunInput& input, Vertex first, Vertex last,
                                        const Monitor& monitor) {
  return std::make_unique<Alpha>(input, first, last, monitor);
}

}  // namespace locus
