#include "locus/harness/experiments/workers/run_job.hpp"

#include <atomic>

#include "locus/actors/remote/packing.hpp"
#include "locus/harness/experiments/workers/packed_results.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

RunJob::RunJob(Scenario scenario, std::optional<GraphPart> part, Monitor& monitor)
    : monitor_(monitor), scenario_(std::move(scenario)), execution_(scenario_->execution) {
  if (!part) return;
  arc_offset_ = part->first_arc - scenario_->graph->first_arc(part->first);
  adopt_part(std::move(*part), scenario_->task.problem);
}

RunJob::RunJob(Instance instance, const SamplingOptions& options, Execution execution,
               Monitor& monitor)
    : monitor_(monitor),
      instance_(std::move(instance)),
      plan_(plan_sampling(*instance_, options, monitor)),
      execution_(std::move(execution)) {}

const Protocol& RunJob::protocol() const {
  return scenario_ ? *scenario_->task.protocol : *plan_.method->protocol;
}

const Problem& RunJob::problem() const {
  return scenario_ ? scenario_->task.problem : plan_.method->problem;
}

void RunJob::agree_to(RunTerms terms, bool without_engine) {
  if (terms != terms_) {
    terms_.reset();
    shards_.reset();
    if (plan_.iterations && terms.iterations && terms.iterations != plan_.iterations) {
      plan_ = plan_.with_iterations(*terms.iterations);
    }
    execution_.seed = terms.seed;
    execution_.network_seed = terms.network_seed;
    execution_.max_rounds = terms.max_rounds;
    runner_.emplace(execution_, terms.engine, scenario_ ? *scenario_->graph : instance_->graph);
    terms_ = std::move(terms);
  }
  const bool has_protocol = scenario_ || plan_.distributed;
  const std::string own = without_engine || !has_protocol ? plan_.protocol : protocol().name();
  if (own != terms_->protocol) {
    throw Refusal("a worker chose {} where this machine chose {}; name one with --protocol",
                  printable(own), printable(terms_->protocol));
  }
  Unpacker::require(without_engine ? instance_ && plan_.method->arrays : has_protocol);
}

std::string RunJob::answer(Order order, Unpacker& in, const PeerDialler& dialler) {
  const auto range = in.get<SampleRange>();
  const std::uint32_t first = range.first;
  const std::uint32_t count = range.count;
  Unpacker::require(count <= no_limit - first);
  agree_to(range.terms, order == Order::samples);
  if (order == Order::shards) {
    Unpacker::require(terms_->engine == Engine::simulated);
    if (!shards_ || sharded_sample_ != first) {
      RunOptions options = runner_->options_for(first, execution_.threads);
      options.arc_offset = arc_offset_;
      shards_.emplace(protocol(), problem(), options, dialler);
      sharded_sample_ = first;
    }
    return shards_->answer(in, monitor_);
  }
  Packer out;
  const auto keep = [&](const DrawnBatch& batch) {
    out(batch);
    return !batch.gave_up;
  };
  if (order == Order::samples) compute_batches(plan_, execution_, first, count, keep, monitor_);
  if (order == Order::runs) run(first, count, out);
  return out.take();
}

void RunJob::run(std::uint32_t first, std::uint32_t count, Packer& out) const {
  const unsigned threads = execution_.threads;
  const bool side_by_side = count >= threads && runner_->engine() != Engine::actors;
  std::vector<std::string> results(count);
  // The client stops at the first run that is not complete.
  std::atomic<std::size_t> a_failure = count;
  parallel_for(count, side_by_side ? threads : 1, [&](std::size_t i) {
    if (i > a_failure) return;
    const RunOptions options =
        runner_->options_for(first + static_cast<std::uint32_t>(i), side_by_side ? 1 : threads);
    const RunResult result = run_protocol(protocol(), problem(), options, monitor_);
    if (result.status != RunStatus::complete) a_failure = i;
    results[i] = pack(result);
  });
  for (const std::string& result : results) out.append(result);
}

}  // namespace locus
