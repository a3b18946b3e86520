#include "locus/harness/inference/counting/scan_network.hpp"

#include "locus/actors/network/network.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"

namespace locus {

ScanNetwork::ScanNetwork(const Instance& instance, Execution execution)
    : instance_(instance),
      execution_(std::move(execution)),
      placement_(instance),
      scanner_(graph()) {
  execution_.engine = execution_.engine.value_or(Engine::lockstep);
  if (execution_.engine == Engine::lockstep) return;
  if (const auto reason = why_unprotected(execution_.network, instance.graph)) {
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

RunResult ScanNetwork::run_scan(const Model& model, const State& state, const RunOptions& options,
                                Monitor& monitor) const {
  Chain chain = scanner_.chain(model);
  chain.start = std::make_shared<Start>(Start{Start::Kind::given, state});
  QuietMonitor quiet(monitor);
  RunResult run = run_protocol(*placement_.on_network(chain.kind->vertex_form(chain)),
                               {.graph = &instance_.graph}, options, quiet);
  if (run.status != RunStatus::complete) fail_with(run);
  return run;
}

Traffic ScanNetwork::scan_on_network(const Model& model, State& state, std::uint64_t seed,
                                     std::uint32_t sample, Monitor& monitor) const {
  const RunResult run =
      run_scan(model, state,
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

std::uint32_t ScanNetwork::rounds_per_scan(Monitor& monitor) const {
  const std::lock_guard lock(mutex_);
  if (!rounds_) {
    const Model& model = instance_.model;
    rounds_ = placement_.is_relayed()
                  ? run_scan(model, State(model.variable_count()), {}, monitor).cost.rounds
                  : cost_of(scanner_.chain(model), {}, monitor).rounds;
  }
  return *rounds_;
}

double ScanNetwork::seconds_per_scan() const {
  const Model& model = instance_.model;
  if (has_network()) {
    const double rounds = 4.0 * scanner_.class_count();
    return 2e-5 + 2e-7 * rounds * (graph().arc_count() + graph().vertex_count());
  }
  double weighings = 0;
  for (Variable v = 0; v < model.variable_count(); ++v) {
    weighings += 8 + model.domain(v) * (2 + static_cast<double>(model.factors_of(v).size()));
  }
  return 3e-8 + weighings * (has_lanes() ? 1e-10 : 2e-9);
}

}  // namespace locus
