#include "locus/actors/engines/simulated.hpp"

#include <algorithm>

#include "locus/actors/engines/shard_threads.hpp"
#include "locus/actors/engines/watch.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// One actor for each shard, and one shard for each thread. Where rounds are computed directly,
/// the threads share one shard.
class LocalShards final : public ShardHost {
 public:
  LocalShards(const RunInput& input, const Monitor& monitor)
      : least_shared_work_(input.options.min_vertices_per_thread / 4) {
    const std::vector<Vertex> bounds = split_vertices(input.graph(), input.options);
    if (computes_rounds(input)) {
      shards_.push_back(make_round_shard(input, {bounds.front(), bounds.back()}, bounds, monitor));
      return;
    }
    shards_.resize(bounds.size() - 1);
    parallel_for(shards_.size(), input.options.threads,
                 [&](std::size_t i) { shards_[i] = make_event_shard(input, bounds, i, monitor); });
    if (shards_.size() > 1) {
      side_by_side_ = on_shard_threads(
          shards_.size(), [this](std::uint32_t i) { shards_[i]->advance(window_, exchanges_[i]); });
    }
  }

  std::size_t shard_count() const override { return shards_.size(); }

  void advance(Window window, std::span<Exchange> exchanges) override {
    std::uint64_t recent_work = 0;
    for (const Exchange& exchange : exchanges) recent_work += exchange.handled;
    // Waking threads for a window of a few events would take longer than the events do.
    if (!side_by_side_ || (window > 0 && recent_work < least_shared_work_)) {
      for (std::size_t i = 0; i < shards_.size(); ++i) shards_[i]->advance(window, exchanges[i]);
      return;
    }
    window_ = window;
    exchanges_ = exchanges;
    side_by_side_();
  }

  std::vector<ShardSummary> summarise() override {
    std::vector<ShardSummary> summaries;
    summaries.reserve(shards_.size());
    for (const auto& shard : shards_) summaries.push_back(shard->summarise());
    return summaries;
  }

  void collect(std::vector<Output>& outputs) override {
    for (const auto& shard : shards_) shard->collect(outputs);
  }

 private:
  std::uint64_t least_shared_work_;
  std::vector<std::unique_ptr<Shard>> shards_;
  Window window_ = 0;
  std::span<Exchange> exchanges_;
  std::function<void()> side_by_side_;
};

void record_window(std::span<Exchange> exchanges, TraceSink& sink) {
  std::vector<const TraceEvent*> events;
  for (const Exchange& exchange : exchanges) {
    for (const TraceEvent& event : exchange.trace) events.push_back(&event);
    if (exchange.failure) break;
  }
  std::ranges::stable_sort(events, {}, &TraceEvent::time);
  for (const TraceEvent* event : events) sink.record(*event);
}

/// Reports the run as one shard would have left it: stopped at the first vertex that failed. Rounds
/// that are computed directly stop before the one that failed.
RunResult failed_run(const RunInput& input, std::span<const Exchange> exchanges,
                     std::span<const ShardSummary> summaries) {
  RunResult result;
  for (std::size_t i = 0; i < exchanges.size(); ++i) {
    const bool is_past_failure = result.status != RunStatus::complete;
    result.cost +=
        is_past_failure || computes_rounds(input) ? summaries[i].earlier_cost : summaries[i].cost;
    if (!is_past_failure && exchanges[i].failure) {
      set_failure(result, *exchanges[i].failure);
    }
  }
  for (const ShardSummary& summary : summaries) result.load += summary.leftovers.load;
  result.load.close(result.cost.virtual_time.count());
  Traffic& traffic = result.cost.traffic;
  traffic.in_flight = traffic.sent + traffic.duplicated - traffic.delivered - traffic.dropped;
  return result;
}

RunResult ended_run(const RunInput& input, ShardHost& host, std::span<const Exchange> exchanges) {
  RunResult result;
  Leftovers leftovers;
  std::vector<ShardSummary> summaries = host.summarise();
  for (ShardSummary& summary : summaries) {
    result.cost += summary.cost;
    leftovers.load += summary.leftovers.load;
    leftovers.at_limit += summary.leftovers.at_limit;
    std::ranges::move(summary.leftovers.blocked, std::back_inserter(leftovers.blocked));
  }
  const Window last_window = result.cost.virtual_time.count() / window_width(input);
  for (const ShardSummary& summary : summaries) {
    for (const auto& [window, count] : summary.stragglers) {
      if (window <= last_window) continue;
      result.cost.traffic.delivered -= count;
      result.cost.traffic.in_flight += count;
    }
  }
  bool all_finished = true;
  for (const Exchange& exchange : exchanges) {
    all_finished &= exchange.unfinished == 0;
    for (const auto& packets : exchange.mail) result.cost.traffic.in_flight += packets.size();
  }
  if (judge_leftovers(input, std::move(leftovers), all_finished, result)) {
    result.outputs.reserve(input.graph().vertex_count());
    host.collect(result.outputs);
    hide_lost_outputs(input, result);
  }
  return result;
}

}  // namespace

RunResult run_shards(const RunInput& input, ShardHost& host, Monitor& monitor) {
  std::vector<Exchange> exchanges(host.shard_count());
  std::uint32_t shown_round = 0;
  const Time end_time = input.options.limits.end_time;
  const Window last_window = end_time == never ? no_window : end_time / window_width(input);
  for (Window window = 0; window != no_window && window <= last_window;) {
    host.advance(window, exchanges);
    if (input.options.trace != nullptr) record_window(exchanges, *input.options.trace);

    window = no_window;
    std::uint64_t unfinished = 0;
    std::uint64_t messages = 0;
    for (std::size_t i = 0; i < exchanges.size(); ++i) {
      if (exchanges[i].failure) return failed_run(input, exchanges, host.summarise());
      window = std::min(window, exchanges[i].next_window);
      unfinished += exchanges[i].unfinished;
      messages += exchanges[i].messages;
      for (std::size_t j = 0; j < i; ++j) exchanges[i].mail[j].swap(exchanges[j].mail[i]);
    }
    try {
      input.check_message_count(messages);
    } catch (const RunFailure& failure) {
      // Between two windows, so that the result is the same however the run is split.
      exchanges.back().failure = failure;
      return failed_run(input, exchanges, host.summarise());
    }
    if (unfinished == 0) break;
    if (exchanges[0].rounds > shown_round) {
      shown_round = exchanges[0].rounds;
      monitor.progress("round", shown_round, 0);
    }
  }
  return ended_run(input, host, exchanges);
}

RunResult run_simulated(const RunInput& input, Monitor& monitor) {
  if (input.options.network->shortest_delay() <= 0) {
    throw InputError("--engine simulated needs a positive delay on every link");
  }
  LocalShards shards(input, monitor);
  return run_shards(input, shards, monitor);
}

}  // namespace locus
