#include "locus/harness/inference/counting/annealer.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "locus/harness/inference/sampling/method.hpp"
#include "locus/harness/inference/sampling/sampler.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/protocols/annealing/estimation.hpp"
#include "locus/protocols/annealing/runs.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"

namespace locus {
namespace {

SamplingOptions sampling_for(const CountOptions& options) {
  const bool is_sandwich = options.estimator == Estimator::sandwich;
  SamplingOptions sampling{.prefers_arrays = true};
  // The sandwich adds its starts' errors to δ, and needs more starts for a smaller ε. The other
  // estimators plan for each of their levels, and so can afford only a quick elimination.
  sampling.epsilon = options.epsilon * (is_sandwich ? options.delta * 2e-5 : 1e-4);
  sampling.elimination = {.memory = options.memory,
                          .seconds = is_sandwich ? options.budget_seconds() / 4 : 1};
  return sampling;
}

SamplingPlan guaranteed_plan(const Instance& instance, const SamplingOptions& options,
                             Monitor& monitor) {
  QuietMonitor quiet(monitor);
  try {
    return plan_sampling(instance, options, quiet);
  } catch (const Refusal&) {
    // Its own advice is to sample without a guarantee.
    throw Refusal(
        "no sampler has a guarantee here, so no estimate could be trusted; "
        "--method sandwich still proves a lower bound");
  }
}

std::vector<State> draw_states(const SamplingPlan& plan, Execution execution, std::uint32_t count,
                               BatchResult& result, Monitor& monitor) {
  if (!plan.distributed) execution = {.seed = execution.seed, .threads = execution.threads};
  execution.engine = execution.engine.value_or(Engine::lockstep);
  const bool has_network = execution.engine != Engine::lockstep;
  std::vector<State> states;
  QuietMonitor quiet(monitor);
  Sampler sampler(plan, std::move(execution), count);
  const auto keep = [&](std::span<const Value> state) {
    states.emplace_back(state.begin(), state.end());
  };
  if (!sampler.draw(count, keep, quiet)) {
    const RunResult& failure = *sampler.runner().failure();
    if (failure.status != RunStatus::round_limit) fail_with(failure);
    throw Refusal("a run of {} did not finish, and drawing again would bias the count",
                  plan.protocol);
  }
  result.rounds += sampler.runner().total().rounds;
  if (has_network) result.traffic += sampler.runner().total().traffic;
  return states;
}

/// Long enough to be timed well.
constexpr double timed_seconds = 0.02;

/// From its first iterations.
double seconds_per_chain(const Chain& chain, Deadline& deadline) {
  const Batch batch{.count = chain.kind->room(chain, 0, RunBatch::most_runs)};
  const auto run = chain.kind->start_run(chain, batch);
  const double set_up = deadline.seconds_taken();
  std::uint32_t done = 0;
  while (done < chain.iterations && deadline.seconds_taken() < set_up + timed_seconds) {
    const std::uint32_t until = done + std::min(done + 1, chain.iterations - done);
    run->advance(std::exchange(done, until), until, deadline);
  }
  const double each = (deadline.seconds_taken() - set_up) / std::max(done, 1U);
  return (set_up + each * chain.iterations) / batch.count;
}

double seconds_per_sample(const SamplingPlan& plan, Monitor& monitor, double patience) {
  QuietMonitor quiet(monitor);
  Deadline deadline(quiet, patience);
  try {
    const std::optional<Chain>& chain = plan.method->chain;
    if (chain && chain->kind->facts().has_arrays) return seconds_per_chain(*chain, deadline);
    Sampler sampler(plan, {.engine = Engine::lockstep, .threads = 1}, RunBatch::most_runs);
    // Two at a time, since a single one may go the long way to learn its cost.
    while (sampler.drawn() < 8 && deadline.seconds_taken() < timed_seconds &&
           sampler.draw(2, [](std::span<const Value>) {}, deadline)) {
    }
    return deadline.seconds_taken() / std::max(sampler.drawn(), 1U);
  } catch (const Interrupted&) {
    monitor.check();
    return deadline.seconds_taken();
  }
}

/// Turns one batch's steps into the progress of all.
class StepCounter : public QuietMonitor {
 public:
  StepCounter(Monitor& outer, std::atomic<std::uint64_t>& done, std::uint64_t total)
      : QuietMonitor(outer), shown_(outer), done_(done), total_(static_cast<double>(total)) {}

  void progress(std::string_view activity, double done, double /*total*/) override {
    const auto steps = static_cast<std::uint64_t>(done);
    shown_.progress(activity, static_cast<double>(done_ += steps - std::exchange(own_, steps)),
                    total_);
  }

 private:
  Monitor& shown_;
  std::atomic<std::uint64_t>& done_;
  double total_;
  std::uint64_t own_ = 0;
};

}  // namespace

Annealer::Annealer(const Instance& instance, const State& feasible, const CountOptions& options)
    : instance_(instance),
      path_(instance, feasible, options.epsilon / 50),
      network_(instance, options.execution),
      sampling_(sampling_for(options)) {}

const SamplingPlan& Annealer::target_plan(Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (!target_plan_) target_plan_ = guaranteed_plan(instance_, sampling_, monitor);
  return *target_plan_;
}

double Annealer::seconds_per_start(double patience, Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (seconds_per_start_) return *seconds_per_start_;
  const SamplingPlan& plan = target_plan(monitor);
  if (plan.distributed && network_.has_network()) {
    const double scans =
        static_cast<double>(plan.expected_rounds) / std::max(1U, network_.rounds_per_scan(monitor));
    return seconds_per_start_.emplace(scans * network_.seconds_per_scan());
  }
  return seconds_per_start_.emplace(seconds_per_sample(plan, monitor, patience));
}

const State& Annealer::reference(Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (!reference_) {
    BatchResult uncounted;
    const Execution alone{.seed = derive_seed(network_.execution().seed, "reference")};
    State state = draw_states(target_plan(monitor), alone, 1, uncounted, monitor).front();
    const LocalModel model(instance_.model, network_.graph());
    for (int pass = 0; pass < 3; ++pass) climb(model, state);
    reference_ = std::move(state);
  }
  return *reference_;
}

std::vector<State> Annealer::starts(const RunBatch& batch, const Model& model, unsigned threads,
                                    BatchResult& result, Monitor& monitor) const {
  Execution execution = network_.execution();
  execution.seed = derive_seed(execution.seed, "starts", batch.number);
  execution.network_seed = derive_seed(execution.network_seed, "starts", batch.number);
  execution.threads = threads;
  if (batch.origin == RunBatch::Origin::target) {
    return draw_states(target_plan(monitor), execution, batch.runs, result, monitor);
  }
  if (batch.origin == RunBatch::Origin::in_place) {
    const Instance here{instance_.graph, model, instance_.parameters, "", instance_.variable_edges};
    return draw_states(guaranteed_plan(here, sampling_, monitor), execution, batch.runs, result,
                       monitor);
  }
  return easy_starts(path_, model, network_.graph(), batch.runs, execution.seed, monitor);
}

BatchResult Annealer::run(const RunBatch& batch, unsigned threads, Monitor& monitor) const {
  monitor.check();
  BatchResult result{.rounds = batch.steps() * network_.rounds_per_scan(monitor)};
  Model model = batch.pinned
                    ? with_pins(instance_.model, std::span(reference(monitor)).first(*batch.pinned))
                    : path_.model_at(batch.from);
  ScanOverride on_network;
  if (network_.has_network()) {
    on_network = [&](const Model& now, State& state, std::uint64_t seed, std::uint32_t run) {
      result.traffic += network_.scan_on_network(now, state, seed, run, monitor);
    };
  }
  Ensemble ensemble(network_.scanner(), model, starts(batch, model, threads, result, monitor),
                    on_network);
  const Value wanted = batch.pinned ? reference(monitor)[*batch.pinned] : 0;
  result.numbers =
      measure_runs({batch, std::move(model), std::move(ensemble), wanted}, path_,
                   derive_seed(network_.execution().seed, "sweeps", batch.number), monitor);
  return result;
}

std::vector<BatchResult> run_batches_here(const Annealer& annealer,
                                          std::span<const RunBatch> batches, Monitor& monitor) {
  const Execution& execution = annealer.network().execution();
  // Actors share one pool of threads already.
  const auto side_by_side = static_cast<unsigned>(std::clamp<std::size_t>(
      batches.size(), 1, execution.engine == Engine::actors ? 1 : execution.threads));
  std::uint64_t total = 0;
  for (const RunBatch& batch : batches) total += batch.steps();
  std::atomic<std::uint64_t> done = 0;
  std::vector<BatchResult> results(batches.size());
  parallel_for(batches.size(), side_by_side, [&](std::size_t i) {
    StepCounter counter(monitor, done, total);
    results[i] = annealer.run(batches[i], execution.threads / side_by_side, counter);
  });
  return results;
}

}  // namespace locus
