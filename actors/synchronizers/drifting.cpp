#include "locus/actors/synchronizers/stacks.hpp"
#include "locus/actors/vertex/stack_of.hpp"

namespace locus {
namespace {

/// Each vertex steps at the ticks of its own clock, and sees the latest message from each port.
class Drifting final : public MiddleLayer {
 public:
  Drifting(const RunInput& input, VertexRange range, Processes& processes, LinkLayer& links)
      : MiddleLayer(input, range, processes, links),
        key_(derive_seed(input.options.network_seed, "clock")),
        latest_(range.arc_count),
        next_tick_(range.size()) {}

  void on_start(Context& context, Vertex v) { tick(context, v); }

  void on_recovery(Context& context, Vertex v) {
    if (running(v)) wind_up(context, v);
  }

  void on_timer(Context& context, Vertex v, Time /*rang*/) {
    if (context.now < next_tick_[v - range_.first]) return;
    ++round_of(v);
    tick(context, v);
  }

  void on_frame(Context& /*context*/, Vertex /*v*/, Arc arc, Packet& frame) {
    if (frame.signal == Signal::data) latest_[arc - range_.first_arc] = std::move(frame.payload);
  }

  static std::string waits_for(Vertex /*v*/) { return {}; }

 private:
  void tick(Context& context, Vertex v) {
    Arc arc = graph_.first_arc(v);
    for (Message& message : processes_.step(
             context, v, {latest_.data() + (arc - range_.first_arc), graph_.degree(v)})) {
      Frame frame{std::move(message), round_of(v), Signal::data};
      // Nothing slows the sender down, so a link that cannot keep up must shed messages.
      if (frame.payload && !links_.congested(v, arc)) send(context, v, arc, std::move(frame));
      ++arc;
    }
    if (running(v)) wind_up(context, v);
  }

  /// A clock's period is within a quarter of the typical delay.
  void wind_up(Context& context, Vertex v) {
    const Time typical =
        network_.typical_delay() > 0 ? network_.typical_delay() : default_virtual_delay.count();
    const double drift = 0.75 + 0.5 * Random(key_, input_.options.sample, v).uniform();
    next_tick_[v - range_.first] =
        wake_after(context, v, 1 + to_time(static_cast<double>(typical) * drift));
  }

  std::uint64_t key_;
  std::vector<Message> latest_;
  std::vector<Time> next_tick_;
};

}  // namespace

std::unique_ptr<Stack> make_drifting_stack(const RunInput& input, VertexRange range,
                                           const Monitor& monitor) {
  return std::make_unique<StackOf<Drifting>>(input, range, monitor);
}

}  // namespace locus
