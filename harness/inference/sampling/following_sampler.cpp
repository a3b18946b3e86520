#include "locus/harness/inference/sampling/following_sampler.hpp"

#include <span>

namespace locus {
namespace {

/// A page shows the last graph, on which the first sample's run would make no sense.
Execution unobserved(Execution execution) {
  execution.observer = nullptr;
  return execution;
}

}  // namespace

FollowingSampler::FollowingSampler(const Instance& instance, const ChangingModel* changing,
                                   const SamplingOptions& options, const Execution& execution,
                                   std::uint64_t expected_samples, Monitor& monitor)
    : repairs_(changing == nullptr
                   ? std::nullopt
                   : std::make_optional<Repairs>(*changing, execution.seed, monitor)),
      observer_(execution.observer),
      sampler_(plan_sampling(changing == nullptr ? instance : changing->first, options, monitor),
               changing == nullptr ? execution : unobserved(execution), expected_samples) {}

bool FollowingSampler::draw(std::uint32_t count, const Sampler::Consumer& consume,
                            Monitor& monitor) {
  if (!repairs_) return sampler_.draw(count, consume, monitor);
  const auto follow = [&](std::span<const Value> first) {
    const State last = repairs_->follow(first, monitor);
    if (observer_ != nullptr) observer_->show_sample(last);
    consume(last);
  };
  return sampler_.draw(count, follow, monitor);
}

void FollowingSampler::finish(Report& report, Monitor& monitor) {
  sampler_.finish(report, monitor);
  if (repairs_) repairs_->finish(report);
}

}  // namespace locus
