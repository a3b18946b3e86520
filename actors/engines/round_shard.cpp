#include <algorithm>

#include "locus/actors/engines/alpha_times.hpp"
#include "locus/actors/engines/rounds.hpp"
#include "locus/actors/engines/shard.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// Computes α's rounds directly: its windows are rounds. Its mail is the very frames that the
/// vertices would send as events.
class RoundShard final : public Shard {
 public:
  RoundShard(const RunInput& input, std::vector<Vertex> bounds, const std::vector<Vertex>& parts,
             const Monitor& monitor)
      : input_(input),
        graph_(input.graph()),
        monitor_(monitor),
        bounds_(std::move(bounds)),
        parts_(parts),
        range_(graph_, parts.front(), parts.back()),
        rounds_(input, parts, monitor),
        gone_(is_alone() ? 0 : range_.arc_count) {
    if (is_alone() && has_one_delay(graph_, *input.options.network)) return;
    times_.reserve(parts.size() - 1);
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
      times_.emplace_back(input, VertexRange(graph_, parts[i], parts[i + 1]),
                          rounds_.last_rounds().subspan(parts[i] - range_.first), monitor);
    }
  }

  void advance(Window window, Exchange& exchange) override {
    exchange.mail.resize(bounds_.size() - 1);
    for (std::vector<Event>& frames : exchange.mail) {
      for (Event& frame : frames) receive(frame);
      frames.clear();
    }
    round_ = static_cast<std::uint32_t>(window);
    earlier_ = tally();
    exchange.next_window = no_window;
    if (rounds_.unfinished() > 0 || window == 0) take_round(exchange);
    exchange.unfinished = rounds_.unfinished();
    // The last frames must still be counted where they arrive.
    if (exchange.next_window != no_window) exchange.unfinished += 1;
    exchange.rounds = round_;
    exchange.messages = earlier_.cost.traffic.protocol_messages;
  }

  ShardSummary summarise() override {
    Tally all = tally();
    ShardSummary summary{.leftovers{.at_limit = rounds_.at_limit()}};
    if (times_.empty()) {
      const Time delay = window_width(input_);
      AlphaAccount account = account_with_one_delay(graph_, delay, rounds_.last_rounds(), round_);
      all.add(account);
      summary.stragglers = std::move(account.stragglers);
      if (has_failed_ && round_ > 0) {
        earlier_.add(account_with_one_delay(graph_, delay, rounds_.last_rounds(), round_ - 1));
      }
      check_horizon(account.last_step);
    }
    for (const AlphaTimes& times : times_) {
      for (const auto& [window, count] : times.account().stragglers) {
        summary.stragglers[window] += count;
      }
    }
    // The outputs are about to need memory.
    times_.clear();
    summary.cost = all.total();
    summary.earlier_cost = earlier_.total();
    summary.earlier_cost.rounds = round_;
    return summary;
  }

  void collect(std::vector<Output>& outputs) override { rounds_.collect(outputs); }

 private:
  /// Only the sum over all shards makes sense, since one counts a frame and another its message.
  struct Tally {
    RunCost cost;
    /// The protocol's messages that went into a frame.
    std::uint64_t carried = 0;

    void add(const AlphaAccount& account) {
      cost.traffic.sent += account.frames;
      cost.virtual_time = std::max(cost.virtual_time, Duration(account.last_step));
    }
    RunCost total() const {
      RunCost whole = cost;
      Traffic& traffic = whole.traffic;
      traffic.delivered = traffic.sent;
      traffic.control_messages = traffic.sent - carried;
      traffic.control_bits = traffic.sent * header_bits(Packet());
      return whole;
    }
  };

  bool is_alone() const { return range_.size() == graph_.vertex_count(); }
  void check_horizon(Time time) const {
    const Time width = window_width(input_);
    check_window_end((time / width + 1) * width);
  }

  Tally tally() const {
    Tally now{rounds_.cost()};
    now.carried = now.cost.traffic.protocol_messages - rounds_.undeliverable() - sent_away_ +
                  received_from_afar_;
    for (const AlphaTimes& times : times_) now.add(times.account());
    return now;
  }

  void take_round(Exchange& exchange) {
    exchange.failure = rounds_.take(round_);
    if (rounds_.was_busy()) throw NeedsTime();
    try {
      // A round in which everyone sleeps has not looked at the clock.
      input_.check_time(monitor_);
    } catch (const RunFailure& failure) {
      if (!exchange.failure) exchange.failure = failure;
    }
    has_failed_ = exchange.failure.has_value();
    if (has_failed_) return;
    exchange.handled = send_frames();
    const bool has_posted = post_frames(exchange);
    if (rounds_.unfinished() > 0 || has_posted) {
      exchange.next_window = times_.empty() ? rounds_.next_round() : Window{round_} + 1;
    }
  }

  /// Returns how many vertices had some to send.
  std::uint64_t send_frames() {
    std::uint64_t running = 0;
    for (const AlphaTimes& times : times_) running += times.running();
    // A frame takes far less time than a step, and starting a thread takes as long as ever.
    const std::uint64_t arcs = running * (1 + range_.arc_count / std::max(1U, range_.size()));
    const bool is_busy = arcs / 32 >= input_.options.min_vertices_per_thread;
    if (is_busy && times_.size() > 1) {
      parallel_for(times_.size(), input_.options.threads,
                   [&](std::size_t i) { times_[i].send(round_); });
    } else {
      for (AlphaTimes& times : times_) times.send(round_);
    }
    for (const AlphaTimes& times : times_) {
      check_horizon(times.account().last_step);
      for (const auto& [arc, arrival] : times.leaving()) {
        const Vertex v = graph_.head(arc);
        if (range_.contains(v)) times_[part_of(v, parts_)].receive(v, arrival);
      }
    }
    return running;
  }

  /// Joins the times and the messages that leave the shard. Returns whether there were any.
  bool post_frames(Exchange& exchange) {
    if (is_alone()) return false;
    bool has_posted = false;
    std::vector<Rounds::Leaving>& messages = rounds_.leaving();
    sent_away_ += messages.size();
    auto message = messages.begin();
    for (const AlphaTimes& times : times_) {
      for (const auto& [arc, arrival] : times.leaving()) {
        const Vertex v = graph_.head(arc);
        const bool is_last = rounds_.last_rounds()[graph_.tail(arc) - range_.first] == round_;
        Frame frame{{}, round_, Signal::data, is_last};
        if (message != messages.end() && message->first == arc) {
          frame.payload = std::move(message++->second);
        }
        if (range_.contains(v) || gone_[arc - range_.first_arc]) continue;
        exchange.mail[part_of(v, bounds_)].push_back(
            Event{arrival, v, graph_.reverse(arc), Event::Kind::packet, Packet{std::move(frame)}});
        has_posted = true;
      }
    }
    return has_posted;
  }

  void receive(Event& frame) {
    if (frame.packet.last) gone_[frame.channel - range_.first_arc] = true;
    if (frame.packet.payload) ++received_from_afar_;
    times_[part_of(frame.vertex, parts_)].receive(frame.vertex, frame.time);
    rounds_.receive(frame.channel, frame.packet.payload);
  }

  const RunInput& input_;
  const Graph& graph_;
  const Monitor& monitor_;
  std::vector<Vertex> bounds_;
  std::vector<Vertex> parts_;
  VertexRange range_;
  Rounds rounds_;
  /// For each part; none if a formula gives the times.
  std::vector<AlphaTimes> times_;
  /// By arc: whether it leads to a vertex of another shard that has halted.
  std::vector<bool> gone_;
  std::uint64_t sent_away_ = 0;
  std::uint64_t received_from_afar_ = 0;
  std::uint32_t round_ = 0;
  bool has_failed_ = false;
  Tally earlier_;
};

}  // namespace

bool computes_rounds(const RunInput& input) {
  const RunOptions& options = input.options;
  const Network& network = *options.network;
  // The rest need to know what has happened by a certain time.
  return input.protocol.style() == Style::rounds && !input.problem.reach_all &&
         network.synchronizer() == SynchronizerKind::alpha && network.only_delays() &&
         network.link_layer_start() == never && options.trace == nullptr &&
         !input.has_global_view() && options.limits.end_time == never &&
         !options.limits.max_messages && !options.keeps_time &&
         !network.hosts().limits(Resource::processor);
}

std::unique_ptr<Shard> make_round_shard(const RunInput& input, std::vector<Vertex> bounds,
                                        const std::vector<Vertex>& parts, const Monitor& monitor) {
  return std::make_unique<RoundShard>(input, std::move(bounds), parts, monitor);
}

}  // namespace locus
