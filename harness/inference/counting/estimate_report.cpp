#include "locus/harness/inference/counting/estimate_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "locus/harness/inference/counting/exact_report.hpp"
#include "locus/harness/runs/run_report.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/annealing/path.hpp"

namespace locus {
namespace {

using Kind = Estimate::Kind;

/// Rounded outwards to enough places to tell the ends apart.
std::string bound_text(double bound, bool is_upper, double width) {
  const int places =
      std::clamp(2 - static_cast<int>(std::floor(std::log10(std::clamp(width, 1e-9, 0.1)))), 3, 9);
  const double scale = std::pow(10, places);
  return fmt::format(
      "{:.{}f}", (is_upper ? std::ceil(bound * scale) : std::floor(bound * scale)) / scale, places);
}

void summarize(Report& report, const CountEstimate& estimate, const CountOptions& options) {
  const double width = estimate.high - estimate.low;
  const std::string confidence = fmt::format("{:.12g}%", 100 * (1 - options.delta));
  const std::string low = bound_text(estimate.low, false, width);
  if (estimate.kind == Kind::lower_bound) {
    if (estimate.low == log_zero) return;
    report.line("ln Z", "at least " + low);
    return report.line("guarantee",
                       fmt::format("lower-bound: it holds with probability {}, but may "
                                   "be far below the truth",
                                   confidence));
  }
  if (estimate.low == log_zero) {
    report.line("ln Z", "at most " + bound_text(estimate.high, true, width));
    return report.line("guarantee", fmt::format("upper-bound: it holds with probability {}, but no "
                                                "state of positive weight was found",
                                                confidence));
  }
  const std::string range =
      fmt::format("between {} and {}", low, bound_text(estimate.high, true, width));
  if (estimate.shortfall.empty()) {
    const int digits = std::min(3 - static_cast<int>(std::log10(options.epsilon)), 9);
    report.line("Z", fmt::format("{}, within {:.6g}%", z_text(*estimate.log_z, digits),
                                 100 * options.epsilon));
    report.line("ln Z", fmt::format("{}, {}", bound_text(*estimate.log_z, false, width), range));
  } else {
    report.line("ln Z", range);
  }
  report.line(
      "guarantee",
      estimate.kind == Kind::bounded
          ? fmt::format("bounded: the interval holds with probability {}", confidence)
          : fmt::format("empirical: about {}, if the measured variances are right", confidence));
}

void report_effort(Report& report, const CountEstimate& estimate, const CountOptions& options,
                   const Graph& graph) {
  const Execution& execution = options.execution;
  const Engine engine = execution.engine.value_or(Engine::lockstep);
  report.set_count("schedule_length", estimate.schedule_length);
  report.set_numbers("schedule", estimate.schedule);
  report.set_count("schedule_stride", estimate.schedule_stride);
  report.set_count("sweeps", estimate.scans);
  report.set_text("engine", name_of(engine));
  report.set_count("seed", execution.seed);
  report.set_null("starts");
  if (!estimate.starts.empty()) {
    report.set_text("starts", estimate.starts);
    report.line("starts", estimate.starts);
  }
  if (estimate.schedule_length > 0) {
    const bool is_jvv = options.estimator == Estimator::jvv;
    std::string text = counted(estimate.schedule_length, is_jvv ? "variable" : "step");
    if (!is_jvv)
      text += fmt::format(", beta from {:.4g} to {:.4g}", estimate.schedule.front(),
                          estimate.schedule.back());
    if (estimate.schedule_ends_at_infinity) text += " and on to infinity";
    report.line("schedule", text);
  }
  if (const auto& importance = estimate.importance) {
    report.set_count("draws", importance->draws);
    report.set_count("table_limit", importance->table_limit);
    std::string text = counted(importance->draws, "draw");
    if (importance->table_limit > 0) {
      text +=
          fmt::format(", from tables of up to {} entries", with_commas(importance->table_limit));
    }
    report.line("importance", text + "; not distributed");
  }
  if (!estimate.importance || estimate.scans > 0) {
    report.line("cost", fmt::format("{}, {}", counted(estimate.scans, "sweep"),
                                    counted(estimate.rounds, "LOCAL round")));
  }
  report.line("engine", fmt::format("{}, seed {}", name_of(engine), execution.seed));
  if (engine != Engine::lockstep) {
    report_network(report, execution, graph, Style::rounds);
    report_traffic(report, estimate.traffic);
  }
  report.set_count("rounds", estimate.rounds);
}

}  // namespace

void report_estimate(Report& report, const CountEstimate& estimate, const CountOptions& options,
                     const Graph& graph) {
  const char* method = estimate.importance ? "mini-buckets" : name_of(options.estimator);
  if (estimate.kind == Kind::zero) {
    return report_exact_count(report, {method, "a search settled it", log_zero, "0"});
  }
  constexpr std::array kinds{"bounded", "empirical", "lower-bound"};
  report.set_text("method", method);
  report.set_number("log_z", estimate.log_z.value_or(log_zero));
  report.set_number("log_z_low", estimate.low);
  report.set_number("log_z_high", estimate.high);
  report.set_null("count");
  const bool has_only_high = estimate.kind == Kind::bounded && estimate.low == log_zero;
  report.set_text("guarantee/kind", has_only_high
                                        ? "upper-bound"
                                        : kinds.at(static_cast<std::size_t>(estimate.kind)));
  report.set_number("guarantee/epsilon", estimate.shortfall.empty() ? options.epsilon : infinity);
  report.set_number("guarantee/delta", options.delta);
  report.line("method", method);
  summarize(report, estimate, options);
  report_effort(report, estimate, options, graph);
  if (!estimate.shortfall.empty()) report.fail(estimate.status, estimate.shortfall);
}

}  // namespace locus
