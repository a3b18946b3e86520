#include <algorithm>
#include <cmath>
#include <numeric>

#include "locus/models/base/text.hpp"
#include "locus/models/statistics/log_bound.hpp"
#include "locus/models/statistics/moments.hpp"
#include "locus/protocols/annealing/estimation.hpp"

namespace locus {
namespace {

/// The share of δ that is set aside for the errors of starts that are not exact.
constexpr double starts_share = 0.05;
/// The share of the interval's width that the gap between the two directions is aimed at.
constexpr double gap_share = 0.55;
constexpr std::uint32_t fewest_runs = 32;
constexpr std::uint32_t most_runs_a_round = 4096;
constexpr double most_steps = 1e9;

LogBound bound_of_one_way(double delta) {
  return LogBound((1 - starts_share) * delta / 2);
}

/// Each way: so many that the penalties take less of the width than this gap does.
double runs_to_leave(double gap, const LogBound& bound) {
  const double runs = 3.3 * bound.decisive_penalty() / gap;
  return runs <= 1.5 * fewest_runs ? fewest_runs
                                   : RunBatch::most_runs * std::ceil(runs / RunBatch::most_runs);
}

/// What the rounds take in which the schedule grows to `steps`, up to the last with its `runs`.
struct SandwichWork {
  SandwichWork(double first_steps, double steps, double runs)
      : scans(3 * runs * steps),
        starts(fewest_runs * std::log2(std::max(1.0, steps / first_steps)) / 2 +
               (runs > fewest_runs ? 2 * runs : runs)) {}

  double scans;
  double starts;
};

SandwichWork ideal_work(const AnnealingPath& path, double gap, double delta) {
  constexpr double usual_first_steps = 50;
  return {usual_first_steps, 1.5 * path.squared_length() / gap,
          runs_to_leave(gap, bound_of_one_way(delta))};
}

/// A piece of the path that is cut into equal steps. With T of them, its log weight has a variance
/// of about `difficulty` / T.
struct Segment {
  double from = 0;
  double to = 0;
  /// |change in β × change in mean H|, which is the difficulty if every scan mixes fully.
  double ideal = 0;
  double difficulty = 0;
  std::uint32_t steps = 4;
};

double total_length(const std::vector<Segment>& segments) {
  double length = 0;
  for (const Segment& segment : segments) length += std::sqrt(segment.difficulty);
  return length;
}

RunBatch forward_batch(const std::vector<Segment>& segments) {
  RunBatch batch{.from = segments.front().from};
  for (const Segment& segment : segments) batch.stretches.push_back({segment.to, segment.steps});
  return batch;
}

RunBatch reverse_batch(const std::vector<Segment>& segments) {
  RunBatch batch{.origin = RunBatch::Origin::target, .from = segments.back().to};
  for (auto segment = segments.rbegin(); segment != segments.rend(); ++segment) {
    batch.stretches.push_back({segment->from, segment->steps});
  }
  return batch;
}

/// Halves the legs until every piece is easy, or a small part of the whole.
std::vector<Segment> find_segments(Estimation& estimation) {
  constexpr double least_difficulty = 0.02;
  constexpr int most_passes = 48;
  const std::vector<double>& corners = estimation.source.path().corners();
  std::vector<Segment> segments;
  for (std::size_t i = 1; i < corners.size(); ++i) segments.push_back({corners[i - 1], corners[i]});
  for (int pass = 1;; ++pass) {
    RunBatch batch = forward_batch(segments);
    batch.measure = RunBatch::Measure::energy_drop;
    batch.runs = fewest_runs;
    const Measurements result = estimation.run({batch}).front();
    for (std::size_t i = 0; i < segments.size(); ++i) {
      const double drop = std::accumulate(result[i].begin(), result[i].end(), 0.0);
      const double ideal = std::abs((segments[i].to - segments[i].from) * drop / batch.runs);
      segments[i].ideal = segments[i].difficulty = std::max(least_difficulty, ideal);
    }
    const double hardest = std::max(2.0, std::pow(total_length(segments) / 24, 2));
    std::vector<Segment> finer;
    for (const Segment& segment : segments) {
      const double middle = (segment.from + segment.to) / 2;
      if (segment.ideal > hardest) finer.push_back({segment.from, middle});
      finer.push_back({segment.ideal > hardest ? middle : segment.from, segment.to});
    }
    if (finer.size() == segments.size() || pass == most_passes) return segments;
    segments = std::move(finer);
  }
}

/// The log weights of one round in one direction.
struct LogWeights {
  explicit LogWeights(std::span<const Measurements> results)
      : by_stretch(results.empty() ? 0 : results.front().size()) {
    for (const Measurements& result : results) {
      for (std::size_t run = 0; run < result.front().size(); ++run) {
        double total = 0;
        for (std::size_t i = 0; i < by_stretch.size(); ++i) {
          by_stretch[i].add(result[i][run]);
          total += result[i][run];
        }
        totals.push_back(total);
        whole.add(total);
      }
    }
  }

  std::vector<double> totals;
  Moments whole;
  std::vector<Moments> by_stretch;
};

/// Rounds of ever slower annealing, each tuned by the one before. The tuning decides only how soon
/// the interval closes: LogBound holds whatever the schedules are.
class Sandwich {
 public:
  Sandwich(Estimation& estimation, bool is_two_way)
      : estimation_(estimation),
        path_(estimation.source.path()),
        is_two_way_(is_two_way),
        width_(std::log1p(estimation.request.epsilon) - std::log1p(-estimation.request.epsilon)),
        wanted_gap_(gap_share * (width_ - path_.slack_below() - path_.slack_above())),
        forward_(bound_of_one_way(estimation.request.delta)),
        reverse_(forward_) {}

  void run() {
    const SandwichWork ideal = ideal_work(path_, wanted_gap_, estimation_.request.delta);
    estimation_.warn_if_long(estimation_.source.seconds_for(ideal.scans) +
                             seconds_for_starts(ideal.starts));
    estimation_.deadline.show("laying out the schedule");
    segments_ = find_segments(estimation_);
    double steps_now = 2.0 * static_cast<double>(segments_.size());
    double expected_gap = infinity;
    for (double decisive_runs = 0;;) {
      const double runs = std::min<double>(runs_for(expected_gap), most_runs_a_round);
      const bool is_decisive = expected_gap <= wanted_gap_;
      const double began = estimation_.deadline.seconds_taken();
      const double gap = play_round(steps_now, static_cast<std::uint32_t>(runs), is_decisive);
      if (is_two_way_ ? has_closed() : is_decisive && gap <= 2 * wanted_gap_) return;

      if (needs_cluster_moves(gap)) {
        start_cluster_moves();
        expected_gap = std::max(gap / 2, 2 * wanted_gap_);
        steps_now = ideal_steps(expected_gap);
        continue;
      }

      revise_forecast(estimation_.deadline.seconds_taken() - began, runs, gap);
      // If as many runs as should have done did not, later ones are made slower still.
      if (is_decisive) decisive_runs += runs;
      const double aim =
          wanted_gap_ * std::pow(0.8, std::floor(decisive_runs / runs_for(wanted_gap_)));
      // A round costs about four times the last, so that little is lost when the budget ends.
      expected_gap = gap / (runs_for(gap / 4) == fewest_runs ? 4 : 2);
      if (expected_gap < 1.5 * wanted_gap_) expected_gap = aim;
      steps_now = static_cast<double>(estimation_.estimate.schedule_length) *
                  std::clamp(gap / expected_gap, 0.8, 8.0);
      if (steps_now > most_steps)
        throw Refusal("the limit is {} steps a run",
                      with_commas(static_cast<std::uint64_t>(most_steps)));
    }
  }

 private:
  double runs_for(double gap) const { return runs_to_leave(gap, forward_); }

  double seconds_for_starts(double starts) const {
    return is_two_way_ ? estimation_.source.seconds_for_starts(starts, estimation_.deadline) : 0;
  }

  /// A round shows how fast this machine scans, and how well the chain mixes.
  void revise_forecast(double seconds, double runs, double gap) {
    constexpr double telling_seconds = 0.2;
    const double scanning = seconds - seconds_for_starts(runs);
    if (scanning < std::max(telling_seconds, seconds / 2)) return;
    const auto steps = static_cast<double>(estimation_.estimate.schedule_length);
    const SandwichWork rest(steps, steps * std::max(1.0, gap / wanted_gap_), runs_for(wanted_gap_));
    estimation_.warn_if_long(scanning * rest.scans / (2 * runs * steps) +
                             seconds_for_starts(rest.starts));
  }

  /// Those that would leave this gap if every scan mixed fully.
  double ideal_steps(double gap) const {
    double length = 0;
    for (const Segment& segment : segments_) length += std::sqrt(segment.ideal);
    return length * length / gap;
  }

  /// Scans cannot turn a region that has frozen, so across a bottleneck no patience closes the
  /// gap. Where they do mix, they are much the cheaper.
  bool needs_cluster_moves(double gap) const {
    constexpr double most_slowdown = 16;
    const auto steps = static_cast<double>(estimation_.estimate.schedule_length);
    return !moves_clusters_ && path_.is_ferromagnetic() && gap > 2 * wanted_gap_ &&
           steps > most_slowdown * ideal_steps(gap);
  }

  void start_cluster_moves() {
    moves_clusters_ = true;
    for (Segment& segment : segments_) segment.difficulty = segment.ideal;
    if (is_two_way_) estimation_.estimate.starts += "; cluster moves on the way, not distributed";
  }

  /// Returns the gap that this schedule seems to leave.
  double play_round(double steps, std::uint32_t runs, bool is_decisive) {
    const double length = total_length(segments_);
    for (Segment& segment : segments_) {
      segment.steps =
          static_cast<std::uint32_t>(std::ceil(steps * std::sqrt(segment.difficulty) / length));
    }
    const std::size_t each_way = (runs + RunBatch::most_runs - 1) / RunBatch::most_runs;
    // The reverse runs take longer, and so go first.
    std::vector<RunBatch> batches(is_two_way_ ? each_way : 0, reverse_batch(segments_));
    batches.insert(batches.end(), each_way, forward_batch(segments_));
    for (RunBatch& batch : batches) {
      batch.runs = std::min(runs, RunBatch::most_runs);
      batch.moves_clusters = moves_clusters_;
    }
    if (is_two_way_) spend_on_starts(runs);

    const std::vector<Measurements> results = estimation_.run(std::move(batches));
    const std::span<const Measurements> all = results;
    const LogWeights forward(all.last(each_way));
    const LogWeights reverse(all.first(results.size() - each_way));
    forward_.add_round(forward.totals, is_decisive);
    if (is_two_way_) reverse_.add_round(reverse.totals, is_decisive);
    publish();
    return retune(forward, reverse);
  }

  void spend_on_starts(std::uint32_t runs) {
    starts_error_ +=
        runs * estimation_.source.target_sampler(estimation_.deadline).guarantee.epsilon;
    if (starts_error_ > starts_share * estimation_.request.delta) {
      throw Refusal("more starts would add more error than --delta allows");
    }
  }

  void publish() {
    estimation_.set_schedule(forward_batch(segments_).steps(), [&](std::uint64_t step) {
      auto segment = segments_.begin();
      for (; step > segment->steps; ++segment) step -= segment->steps;
      return Stretch{segment->to, segment->steps}.at(segment->from,
                                                     static_cast<std::uint32_t>(step));
    });
    const double low = path_.log_z_easy() + forward_.value() - path_.slack_below();
    const double high = path_.log_z_easy() - reverse_.value() + path_.slack_above();
    // Bounds that cross are one of the failures that δ allows for. Widening is always sound.
    const double middle = (low + high) / 2;
    if (low - high > width_) {
      estimation_.set_interval(log_zero, infinity);
      throw Refusal("the two bounds contradict each other; try another --seed");
    }
    if (low <= high) return estimation_.set_interval(low, high);
    estimation_.set_interval(middle - 0.499 * width_, middle + 0.499 * width_);
  }

  bool has_closed() {
    Estimate& estimate = estimation_.estimate;
    if (estimate.high - estimate.low > width_) return false;
    // The harmonic mean of the ends has the same relative error towards both.
    estimate.log_z = estimate.low - std::log((1 + std::exp(estimate.low - estimate.high)) / 2);
    return true;
  }

  double retune(const LogWeights& forward, const LogWeights& reverse) {
    // Where runs are stuck, the variance is large however slowly they go; the rest needs steps too.
    constexpr double most_inflation = 30;
    const LogWeights& other = is_two_way_ ? reverse : forward;
    double sum = 0;
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      Segment& segment = segments_[i];
      const std::size_t mirrored = is_two_way_ ? segments_.size() - 1 - i : i;
      const double variance =
          (forward.by_stretch[i].variance() + other.by_stretch[mirrored].variance()) / 2;
      segment.difficulty =
          std::clamp(segment.steps * variance, segment.ideal, most_inflation * segment.ideal);
      sum += variance;
    }
    // For normal log weights the gap equals their variance. Runs that fail to mix leave more.
    const double variance = (forward.whole.variance() + other.whole.variance()) / 2;
    const double seen = is_two_way_ ? -forward.whole.mean - reverse.whole.mean : 0;
    return std::max({sum, variance, seen - 2 * std::sqrt(2 * variance / forward.whole.count)});
  }

  Estimation& estimation_;
  const AnnealingPath& path_;
  bool is_two_way_;
  double width_;
  double wanted_gap_;
  /// On ln(Z/Z₀) and on ln(Z₀/Z).
  LogBound forward_;
  LogBound reverse_;
  std::vector<Segment> segments_;
  double starts_error_ = 0;
  bool moves_clusters_ = false;
};

/// Nothing if there is one.
std::optional<std::string> why_no_target_sampler(Estimation& estimation) {
  Deadline half(estimation.deadline, estimation.request.budget_seconds / 2);
  try {
    estimation.require_target_sampler(half);
    return std::nullopt;
  } catch (const Refusal&) {
    return "no sampler has a guarantee here";
  } catch (const Interrupted&) {
    estimation.deadline.check();
    return "no sampler with a guarantee was found in half of --budget";
  }
}

}  // namespace

double forecast_sandwich(const RunSource& source, double width, double delta, Monitor& monitor) {
  const SandwichWork work = ideal_work(source.path(), gap_share * width, delta);
  return source.seconds_for(work.scans) + source.seconds_for_starts(work.starts, monitor);
}

void estimate_by_sandwich(Estimation& estimation) {
  const std::optional<std::string> obstacle = why_no_target_sampler(estimation);
  if (obstacle) {
    estimation.estimate.shortfall = *obstacle + ", so only a lower bound can be proved";
    estimation.request.warn(*obstacle +
                            "; raising the lower bound until it settles, --budget ends or Ctrl-C");
  }
  Sandwich(estimation, !obstacle).run();
}

}  // namespace locus
