#pragma once

#include <optional>
#include <vector>

#include "locus/models/exact/ancestral_proposal.hpp"
#include "locus/models/exact/mini_buckets.hpp"
#include "locus/models/exact/pruning.hpp"
#include "locus/models/statistics/mean_bounds.hpp"

namespace locus {

struct ImportanceOptions {
  /// Of the interval for ln Z that will do.
  double width = 0;
  /// The probability that it misses.
  double risk = 0;
  std::uint64_t memory = 0;
  /// Limits the size of the tables, by their estimated cost. The monitor ends the work.
  double seconds = 0;
  std::uint64_t seed = 0;
  unsigned threads = 1;
};

/// Bounds on ln Z for any model that is not plainly unsatisfiable. Stage by stage, mini-buckets of
/// ever larger tables give an upper bound, and importance sampling from them narrows both sides.
/// The bounds hold at all times, and work that a monitor has interrupted can be taken up again.
class ImportanceCount {
 public:
  ImportanceCount(const Model& model, const ImportanceOptions& options);
  ImportanceCount(const ImportanceCount&) = delete;
  ImportanceCount& operator=(const ImportanceCount&) = delete;

  /// Returns only once is_narrow().
  void narrow(Monitor& monitor);
  /// Lowers the upper bound without sampling, and so without risk, as far as the options allow.
  void tighten(Monitor& monitor);
  /// Takes in what is known from elsewhere.
  void include(double low, double high);

  double low() const { return low_; }
  double high() const { return high_; }
  bool is_narrow() const { return high_ == log_zero || high_ - low_ <= options_.width; }
  std::uint64_t draws() const { return draws_; }
  /// The limit on entries of the largest mini-buckets that gave a bound, or 0.
  std::size_t table_limit() const { return used_limit_; }

 private:
  void include_core(double low, double high);
  bool fits(const MiniBucketPlan& plan) const;
  /// False if no larger tables fit.
  bool enlarge(Monitor& monitor);
  void choose_order(std::size_t limit, Monitor& monitor);
  void tune_buckets(Monitor& monitor);
  const Proposal& proposal() const;
  std::vector<double> draw(std::uint64_t count, Monitor& monitor);
  void sample_a_round(Monitor& monitor);
  void show(Monitor& monitor) const;

  ImportanceOptions options_;
  Pruning pruning_;
  AncestralProposal ancestral_;
  DenseForm form_;
  /// Those that are still in question, the best first.
  std::vector<std::vector<Variable>> orders_;
  bool has_searched_orders_ = false;
  bool can_enlarge_ = true;

  /// The present stage.
  std::uint32_t stage_ = 0;
  std::size_t limit_ = 0;
  std::optional<MiniBuckets> buckets_;
  int passes_left_ = 0;
  double untuned_bound_ = 0;
  std::optional<MeanBounds> mean_;
  std::uint64_t stage_draws_ = 0;
  /// Sampling goes on for as long as the tables took. Both times are estimated, not measured.
  double seconds_to_sample_ = 0;

  std::size_t used_limit_ = 0;
  std::uint64_t draws_ = 0;
  double low_ = log_zero;
  double high_ = -log_zero;
};

}  // namespace locus
