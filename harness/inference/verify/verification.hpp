#pragma once

#include <optional>
#include <vector>

#include "locus/harness/inference/sampling/sampler.hpp"
#include "locus/harness/inference/verify/chart.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/statistics/judge.hpp"

namespace locus {

/// All that `verify` found, for whoever prints or draws it.
struct Verification {
  TestKind kind = TestKind::joint;
  /// Judge::size.
  std::size_t size = 0;
  double tolerance = 0;
  Judgement judgement;
  /// The samples that make the tolerance detectable. Set where the verdict is inconclusive.
  std::optional<std::uint64_t> samples_needed;
  /// The same comparison, as fine as a plot can show and as coarse as a terminal can.
  std::vector<Frequency> frequencies;
  std::vector<Frequency> few_frequencies;
  /// Empty unless it was measured.
  std::vector<CurvePoint> curve;
};

/// What the judge makes of the samples that it has been given.
Verification conclude(const Judge& judge, double tolerance);

/// The total variation after 1, 2, 3, 5, 10, 20, … iterations of the plan's chain, and at last
/// after its own number, where `last` has measured it already. It leaves other samples in `judge`.
std::vector<CurvePoint> measure_curve(const SamplingPlan& plan, Execution execution, Judge& judge,
                                      const Judgement& last, Monitor& monitor = no_monitor());

/// The verdict with its figures and charts, and the exit status that goes with it.
void report_verification(Report& report, const Verification& verification);

}  // namespace locus
