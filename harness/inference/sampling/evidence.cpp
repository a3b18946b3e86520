#include "locus/harness/inference/sampling/evidence.hpp"

#include <algorithm>

#include "locus/harness/inference/sampling/method.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"
#include "locus/protocols/samplers/core/watch.hpp"

namespace locus {
namespace {

/// Stands for infinity, which JSON lacks.
constexpr double largest_r_hat = 1000;

std::string report_r_hat(Report& report, const Sampler& sampler, Monitor& monitor) {
  report.set_null("evidence/r_hat");
  const std::optional<Chain>& chain = sampler.plan().method->chain;
  const Execution& execution = sampler.runner().execution();
  // What happened on an unprotected network cannot be repeated without it.
  if (!chain || !chain->kind->facts().has_arrays ||
      why_unprotected(execution.network, sampler.runner().graph()))
    return "";
  if (sampler.drawn() < 2) return "R-hat needs --samples 2 or more";
  if (chain->iterations < fewest_watched_iterations) return "too few iterations for R-hat";

  // An engine cannot be watched, but the arrays go through the same states.
  std::vector<Watch> watches = sampler.watches();
  const std::uint32_t chains = std::min(sampler.drawn(), most_watched_chains);
  while (watches.size() < chains) {
    const auto first = static_cast<std::uint32_t>(watches.size());
    const std::uint32_t count = chain->kind->room(*chain, first, chains - first);
    const auto run =
        chain->kind->start_run(*chain, {execution.seed, first, count, execution.threads});
    std::ranges::move(run_watched(*chain, *run, count, monitor), std::back_inserter(watches));
  }
  const std::optional<double> r_hat = split_r_hat(watches);
  if (!r_hat) return "no R-hat, since the chains stand still";
  report.set_number("evidence/r_hat", std::min(*r_hat, largest_r_hat));
  return fmt::format("R-hat {:.3f} over {} chains{}", *r_hat, chains,
                     *r_hat > 1.2 ? ", which have NOT mixed" : "");
}

}  // namespace

void report_evidence(Report& report, const Sampler& sampler, Monitor& monitor) {
  const auto marked = [&](Mark mark) {
    return sampler.runner().total().marks[static_cast<std::size_t>(mark)];
  };
  std::vector<std::string> findings;
  const bool proposes = marked(Mark::proposal) > 0;
  const std::uint64_t tries = marked(proposes ? Mark::proposal : Mark::winner);
  report.set_null("evidence/acceptance_rate");
  if (tries > 0) {
    const double rate = static_cast<double>(marked(Mark::accepted)) / static_cast<double>(tries);
    report.set_number("evidence/acceptance_rate", rate);
    findings.push_back(
        fmt::format("{:.3g}% of {}", 100 * rate,
                    proposes ? "proposals were accepted" : "updates changed a value"));
  }
  report.set_count("evidence/infeasible", sampler.infeasible());
  const std::uint64_t undefined = marked(Mark::undefined_conditional);
  report.set_count("evidence/undefined_conditionals", undefined);
  if (undefined > 0) findings.push_back(counted(undefined, "update") + " found no possible value");
  if (std::string r_hat = report_r_hat(report, sampler, monitor); !r_hat.empty()) {
    findings.push_back(std::move(r_hat));
  }
  if (!findings.empty()) report.line("evidence", join(findings, "; "));
}

}  // namespace locus
