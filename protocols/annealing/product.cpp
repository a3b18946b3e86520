#include <algorithm>
#include <cmath>

#include "locus/models/base/text.hpp"
#include "locus/models/statistics/median_product.hpp"
#include "locus/protocols/annealing/estimation.hpp"
#include "locus/protocols/annealing/schedules.hpp"

namespace locus {
namespace {

constexpr std::uint32_t pilot_scans = 8;
/// Longer runs would save few starts, and leave the interval still for longer.
constexpr std::uint32_t most_scans = 2048;
constexpr std::uint64_t most_levels = 10'000'000;

/// ln Z = base + sign · Σ ln(the mean of a level's runs).
struct TelescopingProduct {
  std::uint64_t levels = 0;
  /// Lacks only its stretches.
  std::function<RunBatch(std::uint64_t level)> batch_at;
  double base = 0;
  double sign = 1;
};

RunBatch level_batch(double beta) {
  return {.origin = RunBatch::Origin::in_place, .measure = RunBatch::Measure::ratio, .from = beta};
}

/// A draw of a level is the average over one run that starts from a guaranteed sample there. So it
/// has the right mean and is independent of the others, however slowly the run mixes.
class ProductEstimator {
 public:
  explicit ProductEstimator(Estimation& estimation)
      : estimation_(estimation),
        request_(estimation.request),
        path_(estimation.source.path()),
        error_(std::log1p(request_.epsilon)) {}

  void run() {
    telescope_ = request_.estimator == Estimator::jvv ? by_pinning() : by_cooling();
    MedianProduct pilot(telescope_.levels, request_.delta);
    scans_.assign(telescope_.levels, pilot_scans);
    estimation_.deadline.show("pilot runs");
    play_round(pilot, 1);
    publish(pilot.pooled_range());

    // The pilot's draws are not used again, since they have chosen the lengths of the others.
    MedianProduct product(telescope_.levels, request_.delta);
    const double aim = 0.75 * error_;
    double draws = 0;
    for (double needed = allot_scans(pilot, aim);; needed = product.draws_needed(aim)) {
      const double batches =
          std::clamp(std::ceil((needed - draws) / RunBatch::most_runs), 1.0, 4.0);
      play_round(product, static_cast<std::uint32_t>(batches));
      draws += batches * RunBatch::most_runs;
      const double median = product.median();
      if (std::isfinite(median) && product.error() <= 0.9 * error_) {
        return publish({median - error_, median + error_});
      }
      publish(product.pooled_range());
    }
  }

 private:
  /// Refuses, or warns, if the work is too long. `squared_length` is that of the levels' standard
  /// deviations added up, and `batches` are those that come before any interval.
  void check_effort(double squared_length, double batches) {
    estimation_.require_target_sampler(estimation_.deadline);
    // Most levels are easier to sample than the target, and none is much harder.
    const double starts = batches * RunBatch::most_runs;
    const double first = estimation_.source.seconds_for(starts * pilot_scans) +
                         estimation_.source.seconds_for_starts(starts, estimation_.deadline);
    const double draws =
        MedianProduct(0, request_.delta).draws_needed(squared_length, 0.75 * error_);
    const double all = 2 * first + estimation_.source.seconds_for(1.5 * draws);
    constexpr double day = 86400;
    if (first > 3 * std::max(1.0, request_.budget_seconds) ||
        (all > day && !request_.is_budget_given)) {
      throw Refusal(
          "{} would need about {}, and {} for a first interval; try --method sandwich, "
          "or give a --budget that allows it",
          name_of(request_.estimator), rough_time(all), rough_time(first));
    }
    estimation_.warn_if_long(all);
  }

  TelescopingProduct by_pinning() {
    const Model& model = estimation_.source.target();
    const double levels = model.variable_count();
    estimation_.estimate.schedule_length = model.variable_count();
    check_effort(levels * levels * (model.largest_domain() - 1), levels);
    const auto batch_at = [](std::uint64_t level) {
      RunBatch batch = level_batch(0);
      batch.pinned = static_cast<std::uint32_t>(level);
      return batch;
    };
    const State& reference = estimation_.source.reference(estimation_.deadline);
    return {model.variable_count(), batch_at, model.log_weight(reference), -1};
  }

  TelescopingProduct by_cooling() {
    const std::optional<std::uint64_t> largest = path_.largest_count();
    if (!largest) {
      throw Refusal(
          "{} needs factors with just two weights, the same in all, and this model has "
          "more; --method sandwich takes it",
          name_of(request_.estimator));
    }
    const double log_most = path_.log_z_most();
    const CoolingProblem problem{*largest, std::max(2.0, log_most - path_.log_z_least()),
                                 path_.far_end()};
    std::uint64_t levels = 0;
    std::function<double(std::uint64_t)> beta_at;
    if (request_.estimator == Estimator::svv) {
      // About twenty bisection points for each step.
      check_effort(2 * path_.squared_length(), 40 * std::sqrt(problem.log_a));
      std::vector<double> betas =
          svv_schedule(problem, [this](double beta) { return energies_at(beta); });
      levels = betas.size() - 1;
      beta_at = [betas = std::move(betas)](std::uint64_t step) { return betas[step]; };
    } else {
      const FixedCooling cooling(request_.schedule, problem);
      levels = cooling.length();
      beta_at = [cooling](std::uint64_t step) { return cooling.at(step); };
    }
    estimation_.set_schedule(levels, beta_at);
    if (request_.estimator == Estimator::fixed)
      check_effort(path_.squared_length(), static_cast<double>(levels));
    if (levels > most_levels)
      throw Refusal("the limit is a schedule of {} steps", with_commas(most_levels));
    const auto batch_at = [beta_at](std::uint64_t level) {
      RunBatch batch = level_batch(beta_at(level));
      batch.reach = beta_at(level + 1) - batch.from;
      return batch;
    };
    return {levels, batch_at, path_.log_z_easy(), path_.ground_state() ? -1.0 : 1.0};
  }

  std::vector<double> energies_at(double beta) {
    estimation_.deadline.show(fmt::format("choosing the schedule, near beta = {:.4g}", beta));
    RunBatch batch = level_batch(beta);
    batch.measure = RunBatch::Measure::energy;
    batch.stretches = {{beta, 2}, {beta, 2}, {beta, 2}, {beta, 0}};
    const Measurements result = estimation_.run({batch}).front();
    std::vector<double> energies;
    for (const std::vector<double>& some : result)
      energies.insert(energies.end(), some.begin(), some.end());
    return energies;
  }

  /// Lengths in proportion to the levels' standard deviations cost least. Returns the number of
  /// runs that each level should then need.
  double allot_scans(const MedianProduct& pilot, double error) {
    std::vector<double> deviations(scans_.size());
    double sum = 0;
    for (std::size_t level = 0; level < scans_.size(); ++level) {
      sum += deviations[level] = std::sqrt(pilot_scans * pilot.relative_variance(level));
    }
    const double all_scans = pilot.draws_needed(sum * sum, error);
    const double longest = sum > 0 ? all_scans * std::ranges::max(deviations) / sum : 0;
    const double fewest = std::max({1.0, longest / most_scans, pilot.draws_for_unseen(error)});
    const double runs = RunBatch::most_runs * std::ceil(fewest / RunBatch::most_runs);
    for (std::size_t level = 0; level < scans_.size() && sum > 0; ++level) {
      const double scans = std::ceil(all_scans * deviations[level] / sum / runs);
      scans_[level] = std::max(pilot_scans, static_cast<std::uint32_t>(scans));
    }
    return runs;
  }

  void play_round(MedianProduct& product, std::uint32_t batches_each) {
    constexpr std::uint64_t levels_at_once = 4096;
    for (std::uint64_t first = 0; first < telescope_.levels; first += levels_at_once) {
      std::vector<RunBatch> batches;
      for (auto level = first; level < std::min(telescope_.levels, first + levels_at_once);
           ++level) {
        RunBatch batch = telescope_.batch_at(level);
        batch.stretches = {{batch.from, scans_[level]}};
        batches.insert(batches.end(), batches_each, batch);
      }
      const std::vector<Measurements> results = estimation_.run(std::move(batches));
      for (std::size_t i = 0; i < results.size(); ++i) {
        product.add(first + i / batches_each, results[i].front());
      }
    }
  }

  void publish(const MedianProduct::Range& range) {
    if (!std::isfinite(range.low)) return;
    estimation_.estimate.kind = Estimate::Kind::empirical;
    const double one_end = telescope_.base + telescope_.sign * range.low;
    const double other_end = telescope_.base + telescope_.sign * range.high;
    estimation_.set_interval(std::min(one_end, other_end), std::max(one_end, other_end));
  }

  Estimation& estimation_;
  const EstimateRequest& request_;
  const AnnealingPath& path_;
  /// Allowed in ln Z.
  double error_;
  TelescopingProduct telescope_;
  /// The length of a run, by level.
  std::vector<std::uint32_t> scans_;
};

}  // namespace

void estimate_by_product(Estimation& estimation) {
  ProductEstimator(estimation).run();
}

}  // namespace locus
