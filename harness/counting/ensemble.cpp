#include "locus/harness/counting/ensemble.hpp"

#include "locus/actors/network/network.hpp"
#include "locus/protocols/samplers/arrays/chain_run.hpp"
#include "locus/protocols/samplers/network/protocols.hpp"

namespace locus {

SweepGround::SweepGround(const Instance& instance, Execution execution)
    : instance_(instance),
      execution_(std::move(execution)),
      placement_(instance),
      sweeper_(graph()) {
  execution_.engine = execution_.engine.value_or(Engine::lockstep);
  if (execution_.engine == Engine::lockstep) return;
  if (const auto reason = why_unprotected(execution_.network)) {
    throw Refusal("no interval would hold, since {}", *reason);
  }
  Duration& delay = execution_.network.link.delay;
  if (execution_.engine == Engine::simulated && delay == Duration::zero()) {
    delay = default_virtual_delay;
  }
  network_ = std::make_shared<Network>(instance.graph, execution_.network);
}

void fail_with(const RunResult& run) {
  const bool broke_a_rule = run.status == RunStatus::protocol_error;
  throw Error(broke_a_rule ? ExitStatus::check_failed : ExitStatus::cannot_be_met, run.error);
}

RunResult SweepGround::run_sweep(const Model& model, const State& state, const RunOptions& options,
                                 Monitor& monitor) const {
  Chain chain = sweeper_.chain(model);
  chain.start = std::make_shared<Start>(Start{Start::Kind::given, state});
  QuietMonitor quiet(monitor);
  RunResult run = run_protocol(*placement_.on_network(chain_protocol(chain)),
                               {.graph = &instance_.graph}, options, quiet);
  if (run.status != RunStatus::complete) fail_with(run);
  return run;
}

Traffic SweepGround::sweep_on_network(const Model& model, State& state, std::uint64_t seed,
                                      std::uint32_t sample, Monitor& monitor) const {
  const RunResult run =
      run_sweep(model, state,
                {.engine = *execution_.engine,
                 .seed = seed,
                 .network_seed = derive_seed(execution_.network_seed, "sweep", seed),
                 .sample = sample,
                 .congest = execution_.congest,
                 .network = network_.get()},
                monitor);
  std::ranges::transform(run.outputs, state.begin(), [](const Output& output) {
    return static_cast<Value>(std::get<std::int64_t>(output));
  });
  return run.cost.traffic;
}

std::uint32_t SweepGround::rounds_per_sweep(Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (!rounds_) {
    const Model& model = instance_.model;
    rounds_ = placement_.is_relayed()
                  ? run_sweep(model, State(model.variable_count()), {}, monitor).cost.rounds
                  : cost_of(sweeper_.chain(model), 0, 0, monitor).rounds;
  }
  return *rounds_;
}

double SweepGround::seconds_per_sweep() const {
  const Model& model = instance_.model;
  if (has_network()) {
    const double rounds = 4.0 * sweeper_.class_count();
    return 2e-5 + 2e-7 * rounds * (graph().arc_count() + graph().vertex_count());
  }
  double weighings = 0;
  for (Variable v = 0; v < model.variable_count(); ++v) {
    weighings += 8 + model.domain(v) * (2 + static_cast<double>(model.factors_of(v).size()));
  }
  return 3e-8 + weighings * (has_lanes() ? 1e-10 : 2e-9);
}

Ensemble::Ensemble(const SweepGround& ground, std::vector<State> states)
    : ground_(ground), runs_(static_cast<std::uint32_t>(states.size())) {
  if (!ground.has_lanes()) {
    states_ = std::move(states);
    return;
  }
  lanes_.resize(states.front().size());
  for (std::uint32_t run = 0; run < runs_; ++run) {
    for (Variable v = 0; v < lanes_.size(); ++v) {
      lanes_[v][lane_of_sample(run)] = static_cast<std::uint8_t>(states[run][v]);
    }
  }
}

void Ensemble::sweep(const Model& model, std::uint64_t seed, Monitor& monitor) {
  monitor.check();
  if (states_.empty()) return ground_.sweeper().sweep_lanes(model, lanes_, runs_, seed);
  for (std::uint32_t run = 0; run < runs_; ++run) {
    monitor.check();
    if (ground_.has_network()) {
      traffic_ += ground_.sweep_on_network(model, states_[run], seed, run, monitor);
    } else {
      ground_.sweeper().sweep(model, std::span(states_).subspan(run, 1), seed, run, 0);
    }
  }
}

std::vector<double> Ensemble::energies(const Energy& energy, const Model& model) const {
  std::vector<double> by_run(runs_);
  if (states_.empty()) {
    const Lanes<double> by_lane = energy.of(model, lanes_);
    for (std::uint32_t run = 0; run < runs_; ++run) by_run[run] = by_lane[lane_of_sample(run)];
  } else {
    for (std::uint32_t run = 0; run < runs_; ++run) by_run[run] = energy.of(model, states_[run]);
  }
  return by_run;
}

}  // namespace locus
