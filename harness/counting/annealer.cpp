#include "locus/harness/counting/annealer.hpp"

#include <atomic>

#include "locus/harness/sampling/sampler.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/protocols/samplers/rules/heat_bath.hpp"

namespace locus {
namespace {

using Measure = RunBatch::Measure;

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

Model with_pins(const Model& model, std::span<const Value> first_values) {
  std::vector<Value> domains(model.variable_count());
  for (Variable v = 0; v < domains.size(); ++v) domains[v] = model.domain(v);
  ModelBuilder builder(domains);
  std::vector<TableIndex> unaries;
  std::vector<TableIndex> tables;
  for (const Table& unary : model.unaries()) unaries.push_back(builder.add_table(unary));
  for (const Table& table : model.tables()) tables.push_back(builder.add_table(table));
  for (Variable v = 0; v < domains.size(); ++v)
    builder.add_factor({v}, unaries[model.unary_index(v)]);
  for (Factor f = 0; f < model.factor_count(); ++f) {
    builder.add_factor(model.scope(f), tables[model.table_index(f)]);
  }
  for (Variable v = 0; v < first_values.size(); ++v) builder.pin(v, first_values[v]);
  return std::move(builder).build();
}

/// Gives each variable in turn its likeliest value, the least of equals.
void climb(const LocalModel& model, State& state) {
  std::vector<Value> heard;
  std::vector<double> weights;
  for (Variable v = 0; v < state.size(); ++v) {
    heard.clear();
    for (const Vertex other : model.graph().neighbours(v)) heard.push_back(state[other]);
    weights.resize(model.site(v).domain());
    if (conditional(model.site(v), heard, weights)) {
      state[v] = static_cast<Value>(std::ranges::max_element(weights) - weights.begin());
    }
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

void add_scaled(std::vector<double>& sums, double scale, const std::vector<double>& terms) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += scale * terms[i];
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
      ground_(instance, options.execution),
      sampling_(sampling_for(options)) {}

const SamplingPlan& Annealer::target_plan(Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (!target_plan_) target_plan_ = guaranteed_plan(instance_, sampling_, monitor);
  return *target_plan_;
}

const State& Annealer::reference(Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (!reference_) {
    BatchResult uncounted;
    const Execution alone{.seed = derive_seed(ground_.execution().seed, "reference")};
    State state = draw_states(target_plan(monitor), alone, 1, uncounted, monitor).front();
    const LocalModel model(instance_.model, ground_.graph());
    for (int pass = 0; pass < 3; ++pass) climb(model, state);
    reference_ = std::move(state);
  }
  return *reference_;
}

std::vector<State> Annealer::starts(const RunBatch& batch, const Model& model, unsigned threads,
                                    BatchResult& result, Monitor& monitor) const {
  Execution execution = ground_.execution();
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
  std::vector<State> states(batch.runs,
                            path_.ground_state().value_or(State(model.variable_count())));
  if (path_.ground_state()) return states;
  const LocalModel local(model, ground_.graph());
  for (std::uint32_t run = 0; run < batch.runs; ++run) {
    monitor.check();
    for (Variable v = 0; v < local.size(); ++v) {
      states[run][v] = first_value(local.site(v), {}, {execution.seed, run, v});
    }
  }
  return states;
}

std::vector<double> Annealer::ratios(const RunBatch& batch, const Model& model,
                                     const Ensemble& ensemble, Monitor& monitor) const {
  if (batch.pinned) {
    const Value wanted = reference(monitor)[*batch.pinned];
    std::vector<double> hits(batch.runs);
    for (std::uint32_t run = 0; run < batch.runs; ++run) {
      hits[run] = ensemble.value(run, *batch.pinned) == wanted ? 1 : 0;
    }
    return hits;
  }
  std::vector<double> values = ensemble.energies(path_.energy_between(0, path_.far_end()), model);
  for (double& value : values) value = value == 0 ? 1 : std::exp(-batch.reach * value);
  return values;
}

BatchResult Annealer::run(const RunBatch& batch, unsigned threads, Monitor& monitor) const {
  monitor.check();
  BatchResult result{.rounds = batch.steps() * ground_.rounds_per_sweep(monitor)};
  Model model = batch.pinned
                    ? with_pins(instance_.model, std::span(reference(monitor)).first(*batch.pinned))
                    : path_.model_at(batch.from);
  Ensemble ensemble(ground_, starts(batch, model, threads, result, monitor));
  const std::uint64_t seed = derive_seed(ground_.execution().seed, "sweeps", batch.number);
  std::uint64_t sweeps = 0;
  double beta = batch.from;
  for (const Stretch& stretch : batch.stretches) {
    const double from = beta;
    // A stretch that stays at β = 0 belongs to the leg that starts there.
    const Energy& energy =
        path_.energy_between(from, stretch.to == from ? path_.far_end() : stretch.to);
    std::vector<double>& numbers = result.numbers.emplace_back(batch.runs);
    if (batch.measure == Measure::energy || batch.measure == Measure::energy_drop) {
      numbers = ensemble.energies(energy, model);
    }
    for (std::uint32_t step = 0; step < stretch.steps; ++step) {
      const double next = stretch.at(from, step + 1);
      if (batch.measure == Measure::log_weight) {
        add_scaled(numbers, beta - next, ensemble.energies(energy, model));
      } else if (batch.measure == Measure::ratio) {
        add_scaled(numbers, 1.0 / stretch.steps, ratios(batch, model, ensemble, monitor));
      }
      if (std::exchange(beta, next) != next) path_.move(model, beta);
      ensemble.sweep(model, derive_seed(seed, "step", sweeps), monitor);
      monitor.progress("sweeping", static_cast<double>(++sweeps), 0);
    }
    if (batch.measure == Measure::energy_drop)
      add_scaled(numbers, -1, ensemble.energies(energy, model));
  }
  result.traffic += ensemble.traffic();
  return result;
}

std::vector<BatchResult> run_batches_here(const Annealer& annealer,
                                          std::span<const RunBatch> batches, Monitor& monitor) {
  const Execution& execution = annealer.ground().execution();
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
