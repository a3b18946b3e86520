#include "locus/harness/experiments/workers/run_job.hpp"

#include <atomic>

#include "locus/actors/remote/packing.hpp"
#include "locus/harness/inputs/graph_settings.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/experiments/workers/remote_samples.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

RunJob::RunJob(Settings settings, Monitor& monitor) : monitor_(monitor) {
  Report unread;
  if (!settings.has("model")) {
    auto graph = std::make_shared<const Graph>(read_graph(settings, unread, monitor));
    request_ = read_run_request(settings, std::move(graph), monitor);
    execution_ = request_->execution;
    return;
  }
  instance_ = read_instance_to_sample(settings, unread, monitor);
  const SamplingOptions options = read_sampling_options(settings, *instance_, monitor);
  execution_ = read_sampling_execution(settings, *instance_, options);
  plan_ = plan_sampling(*instance_, options, monitor);
}

RunJob::RunJob(Settings settings, GraphPart part, Monitor& monitor) : monitor_(monitor) {
  request_ = read_run_request(settings, std::make_shared<const Graph>(graph_of(part)), monitor);
  execution_ = request_->execution;
  arc_offset_ = part.first_arc - request_->graph->first_arc(part.first);
  adopt_part(std::move(part), request_->task.problem);
}

const Protocol& RunJob::protocol() const {
  return request_ ? *request_->task.protocol : *plan_.method->protocol;
}

const Problem& RunJob::problem() const {
  return request_ ? request_->task.problem : plan_.method->problem;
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
    runner_.emplace(execution_, terms.engine, request_ ? *request_->graph : instance_->graph);
    terms_ = std::move(terms);
  }
  const bool has_protocol = request_ || plan_.distributed;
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
