#include "locus/harness/inference/sampling/survey.hpp"

#include "locus/harness/inference/sampling/planner.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Without a guarantee, the plan holds only the obstacle.
SamplingPlan try_plan(Planner& planner, const SamplerChoice& choice) {
  try {
    return planner.plan(choice);
  } catch (const Refusal& refusal) {
    return {.guarantee = {.reason = refusal.what()}};
  }
}

void report_row(Report& report, std::string_view name, const SamplingPlan& plan) {
  const auto key = [&](const char* field) { return fmt::format("protocols/{}/{}", name, field); };
  const Guarantee& guarantee = plan.guarantee;
  report.set_text(key("guarantee/kind"), name_of(guarantee.kind));
  report.set_number(key("guarantee/epsilon"),
                    guarantee.kind == Guarantee::Kind::none ? std::nan("") : guarantee.epsilon);
  report.set_text(key("guarantee/reason"), guarantee.reason);
  report.set_null(key("iterations"));
  report.set_null(key("rounds"));
  std::string iterations = "-";
  std::string rounds = "-";
  if (plan.iterations) {
    report.set_count(key("iterations"), *plan.iterations);
    iterations = with_commas(*plan.iterations);
  }
  if (plan.expected_rounds > 0) {
    report.set_count(key("rounds"), plan.expected_rounds);
    rounds = (plan.iterations ? "" : "~") + with_commas(plan.expected_rounds);
  }
  report.block(fmt::format("  {:<19}{:<10}{:>11}{:>11}  {}\n", name, name_of(guarantee.kind),
                           iterations, rounds, guarantee.reason));
}

}  // namespace

void report_samplers(Report& report, const Instance& instance, const SamplingOptions& options,
                     Monitor& monitor) {
  Planner planner(instance, options, monitor);
  const SamplingPlan chosen = try_plan(planner, {});
  const bool has_choice = chosen.guarantee.kind != Guarantee::Kind::none;
  report.set_null("auto");
  if (has_choice) report.set_text("auto", chosen.protocol);
  const bool is_unsatisfiable = !has_choice && planner.is_unsatisfiable();
  report.line("auto", has_choice         ? chosen.protocol
                      : is_unsatisfiable ? no_feasible_state().what()
                                         : "no sampler has a guarantee");

  report.block(fmt::format("\n  {:<19}{:<10}{:>11}{:>11}  {}\n", "protocol", "guarantee",
                           "iterations", "rounds", "why"));
  const bool is_wide = has_choice && planner.has_wide_factors() && !planner.is_placed();
  const SamplingPlan not_analysed{
      .guarantee = {.reason = fmt::format("not analysed: a factor joins {}, which is costly",
                                          counted(instance.model.largest_arity(), "variable"))}};
  for (const SamplerHandle& sampler : samplers()) {
    const bool is_spared =
        is_wide && (sampler->facts().is_distributed || sampler->as_chain() != nullptr);
    report_row(report, sampler->name(), is_spared ? not_analysed : try_plan(planner, {sampler}));
  }
  report.block(
      fmt::format("\n  bounded: within a total variation of {:g} from any start. "
                  "~: the longest of some pilot runs.\n",
                  options.epsilon));
}

}  // namespace locus
