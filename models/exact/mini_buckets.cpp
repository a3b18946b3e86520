#include "locus/models/exact/mini_buckets.hpp"

#include <algorithm>
#include <utility>

#include "locus/models/exact/log_arithmetic.hpp"
#include "locus/models/exact/upward_pass.hpp"

namespace locus {

const std::vector<double>& MiniBuckets::entries(std::uint32_t input) const {
  return plan_.is_piece(input) ? tables_[plan_.form->table_of[input]]
                               : buckets_[plan_.sender(input)].message;
}

void MiniBuckets::allocate(Monitor& monitor) {
  tables_ = fill_tables(*plan_.form, LogArithmetic{}, monitor);
  buckets_.reserve(plan_.bucket_count());
  for (Step step = 0; step < plan_.step_count(); ++step) {
    const std::uint32_t count = plan_.first_bucket[step + 1] - plan_.first_bucket[step];
    buckets_.insert(buckets_.end(), count,
                    Bucket{1.0 / count, std::vector<double>(plan_.domain(step)), {}, {}});
  }
}

void MiniBuckets::locate(Step step, std::uint32_t bucket, std::uint32_t input) {
  const auto separator = plan_.separators[bucket];
  std::vector<std::size_t> strides(separator.size() + 1);
  plan_.for_each_axis(input, [&](Step axis, std::size_t stride) {
    strides[std::ranges::upper_bound(separator, axis) - separator.begin()] = stride;
  });
  offsets_.resize(joint_.size());
  offsets_[0] = 0;
  for (std::size_t axis = 0, filled = 1; axis < strides.size(); ++axis) {
    const std::size_t end = filled * plan_.domain(axis == 0 ? step : separator[axis - 1]);
    for (std::size_t i = filled; i < end; ++i) offsets_[i] = offsets_[i - filled] + strides[axis];
    filled = end;
  }
}

void MiniBuckets::condition(Step step, std::uint32_t bucket) {
  const Bucket& own = buckets_[bucket];
  const std::size_t domain = plan_.domain(step);
  totals_.resize(plan_.message_size(bucket));
  joint_.assign(totals_.size() * domain, 0);
  for (const std::uint32_t input : plan_.inputs[bucket]) {
    locate(step, bucket, input);
    const std::vector<double>& from = entries(input);
    for (std::size_t i = 0; i < joint_.size(); ++i) joint_[i] += from[offsets_[i]];
  }
  const double power = 1 / own.weight;
  for (std::size_t row = 0; row < totals_.size(); ++row) {
    const auto terms = std::span(joint_).subspan(row * domain, domain);
    for (std::size_t x = 0; x < domain; ++x) terms[x] = (terms[x] + own.shift[x]) * power;
    totals_[row] = to_probabilities(terms);
  }
}

double MiniBuckets::believe(Step step, std::uint32_t bucket, std::span<double> marginal) {
  condition(step, bucket);
  const Bucket& own = buckets_[bucket];
  // The belief was that of the old message, and moves as the message has since.
  for (std::size_t row = 0; row < own.belief.size(); ++row) {
    totals_[row] = own.belief[row] == 0
                       ? log_zero
                       : totals_[row] + std::log(own.belief[row]) - own.message[row] / own.weight;
  }
  to_probabilities(totals_);
  double entropy = 0;
  for (std::size_t row = 0; row < totals_.size(); ++row) {
    // Rows this unlikely cannot matter to the tuning.
    if (totals_[row] < 1e-14) continue;
    for (std::size_t x = 0; x < marginal.size(); ++x) {
      const double share = joint_[row * marginal.size() + x];
      marginal[x] += totals_[row] * share;
      if (share > 0 && !own.belief.empty()) entropy -= totals_[row] * share * std::log(share);
    }
  }
  return entropy;
}

// The bound is least where the buckets agree on the variable's distribution and on its entropy.
void MiniBuckets::tune(Step step) {
  const std::uint32_t first = plan_.first_bucket[step];
  const auto own = std::span(buckets_).subspan(first, plan_.first_bucket[step + 1] - first);
  const std::size_t domain = plan_.domain(step);
  std::vector<double> logs(own.size() * domain);
  std::vector<double> entropies(own.size());
  std::vector<double> mean_logs(domain);
  double mean_entropy = 0;
  for (std::uint32_t i = 0; i < own.size(); ++i) {
    const auto marginal = std::span(logs).subspan(i * domain, domain);
    entropies[i] = believe(step, first + i, marginal);
    mean_entropy += own[i].weight * entropies[i];
    for (std::size_t x = 0; x < domain; ++x) {
      marginal[x] = std::log(std::max(marginal[x], 1e-12));
      mean_logs[x] += own[i].weight * marginal[x];
    }
  }
  double total_weight = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    Bucket& bucket = own[i];
    for (std::size_t x = 0; x < domain; ++x) {
      bucket.shift[x] += pace_ * bucket.weight * (mean_logs[x] - logs[i * domain + x]);
    }
    bucket.weight *= std::exp(pace_ * std::clamp(mean_entropy - entropies[i], -0.5, 0.5));
    total_weight += bucket.weight;
  }
  for (Bucket& bucket : own) bucket.weight /= total_weight;
}

void MiniBuckets::spread_beliefs(Monitor& monitor) {
  for (Step step = plan_.step_count(); step-- > 0;) {
    const std::size_t domain = plan_.domain(step);
    for (auto bucket = plan_.first_bucket[step]; bucket < plan_.first_bucket[step + 1]; ++bucket) {
      monitor.check();
      std::vector<double>& belief = buckets_[bucket].belief;
      if (plan_.separators[bucket].empty()) belief = {1};
      condition(step, bucket);
      for (std::size_t row = 0; row < belief.size(); ++row) {
        for (std::size_t x = 0; x < domain; ++x) joint_[row * domain + x] *= belief[row];
      }
      for (const std::uint32_t input : plan_.inputs[bucket]) {
        if (plan_.is_piece(input)) continue;
        locate(step, bucket, input);
        std::vector<double>& theirs = buckets_[plan_.sender(input)].belief;
        theirs.assign(entries(input).size(), 0);
        for (std::size_t i = 0; i < joint_.size(); ++i) theirs[offsets_[i]] += joint_[i];
      }
    }
  }
}

void MiniBuckets::pass(Monitor& monitor) {
  if (buckets_.empty()) allocate(monitor);
  if (has_messages_) spread_beliefs(monitor);
  has_messages_ = false;
  long double log_bound = plan_.form->model.log_constant();
  for (Step step = 0; step < plan_.step_count(); ++step) {
    monitor.check();
    if (plan_.first_bucket[step + 1] - plan_.first_bucket[step] > 1) tune(step);
    for (auto bucket = plan_.first_bucket[step]; bucket < plan_.first_bucket[step + 1]; ++bucket) {
      condition(step, bucket);
      Bucket& own = buckets_[bucket];
      own.message.assign(totals_.begin(), totals_.end());
      for (double& entry : own.message) entry *= own.weight;
      if (plan_.separators[bucket].empty()) log_bound += own.message[0];
    }
  }
  has_messages_ = true;
  const double before = std::exchange(log_bound_, static_cast<double>(log_bound));
  pace_ = std::isinf(before) ? 0.5 : log_bound_ > before ? pace_ / 2 : pace_;
}

double MiniBuckets::draw(Random& random) const {
  std::vector<Value> value_at(plan_.step_count());
  std::vector<double> logs;
  // A step's inputs sum to no more than its messages, and the importance is the bound times all
  // these ratios.
  double log_share = 0;
  for (Step step = plan_.step_count(); step-- > 0;) {
    const auto entry_of = [&](std::uint32_t input) {
      const double* entry = entries(input).data();
      std::size_t own_stride = 0;
      plan_.for_each_axis(input, [&](Step axis, std::size_t stride) {
        if (axis == step) own_stride = stride;
        entry += value_at[axis] * stride;
      });
      return std::pair(entry, own_stride);
    };
    logs.assign(plan_.domain(step), 0);
    for (auto bucket = plan_.first_bucket[step]; bucket < plan_.first_bucket[step + 1]; ++bucket) {
      log_share -= *entry_of(plan_.form->scopes.size() + bucket).first;
      for (const std::uint32_t input : plan_.inputs[bucket]) {
        const auto [entry, stride] = entry_of(input);
        for (std::size_t x = 0; x < logs.size(); ++x) logs[x] += entry[x * stride];
      }
    }
    const double total = draw_by_logs(logs, random, value_at[step]);
    if (total == log_zero) return log_zero;
    log_share += total;
  }
  return log_share;
}

}  // namespace locus
