#include "locus/harness/inference/counting/importance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

constexpr std::size_t first_limit = 1U << 6U;
constexpr std::size_t last_limit = 1U << 24U;
/// Larger tables are too costly to try in several orders.
constexpr std::size_t last_compared_limit = 1U << 12U;
/// They share the risk equally. The first has no mini-buckets.
constexpr std::uint32_t most_stages = 10;

}  // namespace

ImportanceCount::ImportanceCount(const Model& model, const ImportanceOptions& options)
    : options_(options),
      pruning_(model, options.width / 2),
      ancestral_(pruning_.core),
      form_(pruning_.core, DenseForm::always_expanded),
      orders_{form_.natural_order},
      seconds_to_sample_(ancestral_.is_network() ? 0.02 : 0) {
  include_core(log_zero, ancestral_.log_bound());
}

void ImportanceCount::include(double low, double high) {
  low_ = std::max(low_, low);
  high_ = std::min(high_, high);
}

void ImportanceCount::include_core(double low, double high) {
  // A bound may be attained, and sums of logarithms are rounded.
  const auto rounding = [&](double bound) {
    return std::isinf(bound) ? 0 : 1e-12 * (1 + std::abs(bound) + std::abs(pruning_.sums.most));
  };
  include(low + pruning_.sums.least - rounding(low), high + pruning_.sums.most + rounding(high));
}

bool ImportanceCount::fits(const MiniBucketPlan& plan) const {
  return plan.bytes <= static_cast<double>(options_.memory) &&
         (limit_ == 0 || plan.seconds_per_pass <= options_.seconds / 12);
}

void ImportanceCount::choose_order(std::size_t limit, Monitor& monitor) {
  std::vector<double> bounds;
  bounds.reserve(orders_.size());
  for (const std::vector<Variable>& order : orders_) {
    MiniBuckets trial(MiniBucketPlan(form_, order, limit, monitor));
    if (fits(trial.plan())) trial.pass(monitor);
    bounds.push_back(trial.log_bound());
    include_core(log_zero, trial.log_bound());
  }
  std::swap(orders_[0], orders_[std::ranges::min_element(bounds) - bounds.begin()]);
}

bool ImportanceCount::enlarge(Monitor& monitor) {
  if (!can_enlarge_) return false;
  // The first bound does not wait for a good order.
  if (limit_ > 0 && !has_searched_orders_) {
    orders_ = promising_orders(form_, monitor);
    has_searched_orders_ = true;
  }
  for (std::size_t limit = limit_ == 0 ? first_limit : std::min(8 * limit_, last_limit);
       limit > limit_ && stage_ + 1 < most_stages; limit /= 2) {
    if (!fits(MiniBucketPlan(form_, orders_[0], limit, monitor))) continue;
    ++stage_;
    buckets_.reset();
    mean_.reset();
    if (orders_.size() > 1 && limit <= last_compared_limit) choose_order(limit, monitor);
    const MiniBucketPlan& plan =
        buckets_.emplace(MiniBucketPlan(form_, orders_[0], limit, monitor)).plan();
    const double most_passes = std::exchange(limit_, limit) == 0 ? 2 : 24;
    passes_left_ = static_cast<int>(
        std::clamp(options_.seconds / 10 / plan.seconds_per_pass, 2.0, most_passes));
    seconds_to_sample_ = 0;
    return true;
  }
  can_enlarge_ = false;
  return false;
}

void ImportanceCount::tune_buckets(Monitor& monitor) {
  while (passes_left_ > 0 && !is_narrow()) {
    const double before = buckets_->log_bound();
    buckets_->pass(monitor);
    const double bound = buckets_->log_bound();
    const bool is_exact = buckets_->plan().is_exact();
    include_core(is_exact ? bound : log_zero, bound);
    used_limit_ = limit_;
    seconds_to_sample_ += buckets_->plan().seconds_per_pass / 2;
    if (std::isinf(before)) untuned_bound_ = bound;
    // Once the gains dwindle, larger tables are the better use of the time.
    const bool has_settled =
        std::abs(before - bound) < std::max(0.02, (untuned_bound_ - bound) / 25);
    passes_left_ = is_exact || has_settled ? 0 : passes_left_ - 1;
    show(monitor);
  }
}

const Proposal& ImportanceCount::proposal() const {
  if (buckets_ && buckets_->log_bound() <= ancestral_.log_bound()) return *buckets_;
  return ancestral_;
}

std::vector<double> ImportanceCount::draw(std::uint64_t count, Monitor& monitor) {
  const Proposal& source = proposal();
  const auto each = static_cast<std::size_t>(1 + 1e-3 / source.seconds_per_draw());
  std::vector<double> logs(count);
  parallel_for((count + each - 1) / each, options_.threads, [&](std::size_t task) {
    monitor.check();
    Random random(derive_seed(options_.seed, "importance", draws_ + task * each));
    for (std::size_t i = task * each; i < std::min(logs.size(), (task + 1) * each); ++i) {
      logs[i] = source.draw(random);
    }
  });
  draws_ += count;
  seconds_to_sample_ -= static_cast<double>(count) * source.seconds_per_draw();
  return logs;
}

void ImportanceCount::sample_a_round(Monitor& monitor) {
  const Proposal& source = proposal();
  const auto few =
      static_cast<std::uint64_t>(std::clamp(0.01 / source.seconds_per_draw(), 4.0, 256.0));
  if (!mean_) {
    const double typical = std::ranges::max(draw(few, monitor));
    mean_.emplace(options_.risk / most_stages, typical);
    stage_draws_ = 0;
  }
  const std::uint64_t count = std::clamp<std::uint64_t>(stage_draws_ / 4, few, 1U << 17U);
  mean_->add_round(draw(count, monitor));
  stage_draws_ += count;
  include_core(source.log_bound() + mean_->low(), source.log_bound() + mean_->high());
  show(monitor);
}

void ImportanceCount::narrow(Monitor& monitor) {
  for (tune_buckets(monitor); !is_narrow(); tune_buckets(monitor)) {
    if (seconds_to_sample_ > 0 || !enlarge(monitor)) sample_a_round(monitor);
  }
}

void ImportanceCount::tighten(Monitor& monitor) {
  do {
    tune_buckets(monitor);
  } while (!is_narrow() && enlarge(monitor));
}

void ImportanceCount::show(Monitor& monitor) const {
  monitor.progress(fmt::format("ln Z in [{:.3f}, {:.3f}], width {:.3g}", low_, high_, high_ - low_),
                   0, 0);
}

}  // namespace locus
