#include "locus/actors/vertex/middle_layers.hpp"

namespace locus {
namespace {

/// Each vertex steps at the ticks of its own clock, and sees the latest message from each port.
class Drifting final : public Stack {
 public:
  Drifting(const RunInput& input, Vertex first, Vertex last, const Monitor& monitor)
      : Stack(input, first, last, monitor),
        key_(derive_seed(input.options.network_seed, "clock")),
        latest_(arc_count_),
        next_tick_(last - first) {}

 private:
  void on_start(Context& context, Vertex v) override { tick(context, v); }
  void on_recovery(Context& context, Vertex v) override { wind_up(context, v); }
  void on_timer(Context& context, Event& timer) override {
    if (timer.time != next_tick_[timer.vertex - first_]) return;
    ++life(timer.vertex).round;
    tick(context, timer.vertex);
  }

  void on_frame(Context& /*context*/, Vertex /*v*/, Arc arc, Frame& frame) override {
    if (frame.signal == Signal::data) latest_[arc - first_arc_] = std::move(frame.payload);
  }

  void tick(Context& context, Vertex v) {
    Arc arc = graph_.first_arc(v);
    for (Message& message :
         step(context, v, {latest_.data() + (arc - first_arc_), graph_.degree(v)})) {
      Frame frame{std::move(message), life(v).round, Signal::data};
      // Nothing slows the sender down, so a link that cannot keep up must shed messages.
      if (frame.payload && !links_.congested(arc)) links_.send(context, v, arc, std::move(frame));
      ++arc;
    }
    if (running(v)) wind_up(context, v);
  }

  /// A clock's period is within a quarter of the typical delay.
  void wind_up(Context& context, Vertex v) {
    const Time typical =
        network_.typical_delay() > 0 ? network_.typical_delay() : default_virtual_delay.count();
    const double drift = 0.75 + 0.5 * Random(key_, input_.options.sample, v).uniform();
    const Event* timer = set_timer(context, v, 1 + to_time(static_cast<double>(typical) * drift));
    next_tick_[v - first_] = timer != nullptr ? timer->time : never;
  }

  std::string waits_for(Vertex /*v*/) const override { return {}; }

  std::uint64_t key_;
  std::vector<Message> latest_;
  std::vector<Time> next_tick_;
};

}  // namespace

std::unique_ptr<Stack> make_drifting_stack(const RunInput& input, Vertex first, Vertex last,
                                           const Monitor& monitor) {
  return std::make_unique<Drifting>(input, first, last, monitor);
}

}  // namespace locus
