#include "locus/protocols/annealing/estimators.hpp"

#include <cmath>

#include "locus/models/exact/feasible.hpp"
#include "locus/protocols/annealing/estimation.hpp"

namespace locus {
namespace {

using Kind = Estimate::Kind;

struct EstimatorRow {
  const char* name;
  void (*run)(Estimation&);
};

const EstimatorRow& row_of(Estimator estimator) {
  static constexpr auto rows = std::to_array<EstimatorRow>({{"sandwich", estimate_by_sandwich},
                                                            {"svv", estimate_by_product},
                                                            {"fixed", estimate_by_product},
                                                            {"jvv", estimate_by_product}});
  return rows.at(static_cast<std::size_t>(estimator));
}

void estimate_within(Deadline& deadline, const Model& model, const EstimateRequest& request,
                     const std::function<RunSource&(const State&)>& source_for,
                     Estimate& estimate) {
  const FeasibleSearch search = find_feasible_state(model, deadline);
  if (search.outcome == FeasibleSearch::Outcome::none) {
    estimate = {.kind = Kind::zero, .high = log_zero};
    return;
  }
  if (search.outcome == FeasibleSearch::Outcome::unknown) {
    throw Refusal("a search found no state of positive weight, so even Z > 0 is not proved");
  }
  estimate.low = model.log_weight(search.state);
  RunSource& source = source_for(search.state);
  Estimation estimation(source, request, deadline, estimate);
  if (source.path().corners().size() == 1) {
    estimate.kind = Kind::bounded;
    estimation.set_interval(log_zero, infinity);
  } else {
    row_of(request.estimator).run(estimation);
  }
}

}  // namespace

const char* name_of(Estimator estimator) {
  return row_of(estimator).name;
}

Estimate estimate_log_z(const Model& model, const EstimateRequest& request,
                        const std::function<RunSource&(const State&)>& source_for,
                        Monitor& monitor) {
  Deadline deadline(monitor, request.budget_seconds);
  Estimate estimate;
  try {
    estimate_within(deadline, model, request, source_for, estimate);
  } catch (const Interrupted&) {
    if (monitor.cancelled()) estimate.status = ExitStatus::interrupted;
    if (estimate.shortfall.empty()) {
      estimate.shortfall =
          fmt::format("{} before the interval was within --epsilon {}",
                      monitor.cancelled() ? "interrupted" : "--budget ended", request.epsilon);
    }
  } catch (const Error& error) {
    estimate.status = error.status();
    estimate.shortfall = error.what();
  }
  if (!estimate.shortfall.empty() && estimate.status == ExitStatus::done) {
    estimate.status = ExitStatus::cannot_be_met;
  }
  if (estimate.kind != Kind::zero) {
    // A bound may be attained, and sums of logarithms are rounded.
    estimate.low -= 1e-12 * (1 + std::abs(estimate.low));
    estimate.high += 1e-12 * (1 + std::abs(estimate.high));
  }
  return estimate;
}

}  // namespace locus
