#include "locus/harness/inference/verify/verification.hpp"

#include <nlohmann/json.hpp>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::vector<std::uint32_t> milestones_below(std::uint32_t end) {
  std::vector<std::uint32_t> milestones;
  for (std::uint64_t decade = 1; decade < end; decade *= 10) {
    for (const std::uint64_t multiple : {1, 2, 3, 5}) {
      if (multiple * decade < end) milestones.push_back(multiple * decade);
    }
  }
  return milestones;
}

void report_figures(Report& report, const Verification& verification) {
  const Judgement& judgement = verification.judgement;
  const bool joint = verification.kind == TestKind::joint;
  report.set_text("verdict", name_of(judgement.verdict));
  report.set_text("test", joint ? "joint" : "marginal");
  report.set_null("states");
  report.set_count(joint ? "states" : "marginals_tested", verification.size);
  report.set_number("total_variation", judgement.total_variation);
  report.set_number("noise_floor", judgement.noise_floor);
  report.set_number("detectable_tv", judgement.detectable_tv);
  report.set_number("tolerance", verification.tolerance);
  report.set_number("p_value", judgement.p_value);
  if (verification.samples_needed) report.set_count("samples_needed", *verification.samples_needed);
  Json& json = report.json();
  for (const auto& [label, exact, sampled, states] : verification.frequencies) {
    json["frequencies"].push_back({{"label", label}, {"exact", exact}, {"sampled", sampled}});
  }
  for (const auto& [iterations, distance, bound] : verification.curve) {
    json["curve"].push_back({{"iterations", iterations},
                             {"total_variation", distance},
                             {"bound", bound ? Json(*bound) : Json()}});
  }
}

void report_summary(Report& report, const Verification& verification) {
  const Judgement& judgement = verification.judgement;
  const bool joint = verification.kind == TestKind::joint;
  report.block("\n" + frequency_chart(verification.few_frequencies) + "\n");
  if (!verification.curve.empty()) {
    report.block(curve_chart(verification.curve, judgement.noise_floor) + "\n");
  }
  if (joint) {
    report.line("test", "whole states, against all " + counted(verification.size, "exact state"));
  } else {
    report.line("test", counted(verification.size, "marginal") +
                            " of variables and factors; those furthest off are drawn");
    report.line("", "this is the weaker check: it cannot see a bias that keeps them all right");
  }
  report.line(
      "distance",
      fmt::format("{}total variation {:.3g}; a perfect sampler would show {:.3g}",
                  joint ? "" : "largest ", judgement.total_variation, judgement.noise_floor));
  report.line("p-value", fmt::format("{:.3g}", judgement.p_value));
  report.line("detectable",
              judgement.detectable_tv >= 1
                  ? "nothing for certain, with so few samples"
                  : fmt::format("a bias of {:.3g}{} would fail 19 times in 20",
                                judgement.detectable_tv, joint ? "" : " in one marginal"));
  report.line("verdict", name_of(judgement.verdict));
}

}  // namespace

Verification conclude(const Judge& judge, double tolerance) {
  Verification verification{.kind = judge.kind(),
                            .size = judge.size(),
                            .tolerance = tolerance,
                            .judgement = judge.judge(tolerance),
                            .frequencies = judge.frequencies(128),
                            .few_frequencies = judge.frequencies(16)};
  if (verification.judgement.verdict == Verdict::inconclusive) {
    verification.samples_needed = judge.samples_needed(tolerance);
  }
  return verification;
}

std::vector<CurvePoint> measure_curve(const SamplingPlan& plan, Execution execution, Judge& judge,
                                      const Judgement& last, Monitor& monitor) {
  // Only the run that is judged is recorded.
  execution.metrics_path.clear();
  execution.trace_path.clear();
  execution.event_sink = nullptr;
  execution.observer = nullptr;
  const auto samples = static_cast<std::uint32_t>(last.samples);
  std::vector<CurvePoint> curve;
  for (const std::uint32_t iterations : milestones_below(*plan.iterations)) {
    judge.clear();
    Sampler sampler(plan.with_iterations(iterations), execution, samples);
    if (sampler.draw(samples, [&](std::span<const Value> sample) { judge.add(sample); }, monitor)) {
      curve.push_back({iterations, judge.judge(1).total_variation, plan.bound_at(iterations)});
    }
  }
  curve.push_back({*plan.iterations, last.total_variation, plan.bound_at(*plan.iterations)});
  return curve;
}

void report_verification(Report& report, const Verification& verification) {
  report_figures(report, verification);
  report_summary(report, verification);
  const Judgement& judgement = verification.judgement;
  if (judgement.infeasible > 0) {
    report.fail(ExitStatus::check_failed,
                fmt::format("verify failed: {} of {} infeasible", with_commas(judgement.infeasible),
                            counted(judgement.samples, "sample is", "samples are")));
  } else if (judgement.verdict == Verdict::fail) {
    report.fail(
        ExitStatus::check_failed,
        fmt::format("verify failed: the samples do not fit the exact distribution (p = {:.2g})",
                    judgement.p_value));
  } else if (judgement.verdict == Verdict::inconclusive) {
    report.fail(
        ExitStatus::cannot_be_met,
        fmt::format("inconclusive: --tolerance {} needs {}, not {}", verification.tolerance,
                    verification.samples_needed ? counted(*verification.samples_needed, "sample")
                                                : "billions of samples",
                    with_commas(judgement.samples)));
  }
}

}  // namespace locus
