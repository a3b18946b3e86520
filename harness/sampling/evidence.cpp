#include "locus/harness/sampling/evidence.hpp"

#include <algorithm>
#include <numeric>

#include "locus/harness/sampling/method.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/arrays/chain_run.hpp"

namespace locus {
namespace {

constexpr std::uint32_t most_chains = 16;
constexpr std::uint32_t most_looks = 64;
constexpr std::uint32_t fewest_looks = 4;
constexpr Variable most_watched_variables = 8;
/// Stands for infinity, which JSON lacks.
constexpr double largest_r_hat = 1000;

double mean_of(std::span<const double> numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0) / static_cast<double>(numbers.size());
}

double variance_of(std::span<const double> numbers) {
  if (std::ranges::min(numbers) == std::ranges::max(numbers)) return 0;
  const double mean = mean_of(numbers);
  double sum = 0;
  for (const double number : numbers) sum += (number - mean) * (number - mean);
  return sum / static_cast<double>(numbers.size() - 1);
}

/// The logarithm of the weight without its zeros, the mean value, and a few variables' values.
std::vector<double> summaries_of(const Model& model, std::span<const Value> state) {
  const auto finite = [](double log_weight) { return log_weight == log_zero ? 0 : log_weight; };
  std::vector<double> summaries(2);
  for (Variable v = 0; v < state.size(); ++v) {
    summaries[0] += finite(model.unary(v).log_weight(state[v]));
    summaries[1] += state[v];
  }
  for (Factor f = 0; f < model.factor_count(); ++f) {
    summaries[0] += finite(model.table(f).log_weight(model.entry(f, state)));
  }
  const std::size_t watched = std::min<std::size_t>(state.size(), most_watched_variables);
  for (std::size_t i = 0; i < watched; ++i) summaries.push_back(state[i * state.size() / watched]);
  return summaries;
}

/// The largest over the summaries.
std::optional<double> r_hat_of(const Chain& chain, const Execution& execution, std::uint32_t chains,
                               Monitor& monitor) {
  const Model& model = chain.model->model();
  const std::size_t size = model.variable_count();
  const std::uint32_t half = chain.iterations / 2;
  const std::uint32_t looks = std::min(half, most_looks);
  // By summary, then by chain.
  std::vector<std::vector<std::vector<double>>> traces;
  for (std::uint32_t first = 0; first < chains;) {
    const std::uint32_t count = batch_room(chain, first, chains - first);
    const auto run = start_run(chain, {execution.seed, first, count, execution.threads});
    State states(count * size);
    for (std::uint32_t look = 1, done = 0; look <= looks; ++look) {
      const std::uint32_t until = chain.iterations - (looks - look) * (half / looks);
      run->advance(std::exchange(done, until), until, monitor);
      run->read(states);
      for (std::uint32_t i = 0; i < count; ++i) {
        const std::vector<double> summaries =
            summaries_of(model, std::span(states).subspan(i * size, size));
        traces.resize(summaries.size(), std::vector<std::vector<double>>(chains));
        for (std::size_t kind = 0; kind < summaries.size(); ++kind) {
          traces[kind][first + i].push_back(summaries[kind]);
        }
      }
    }
    first += count;
  }
  std::optional<double> largest;
  for (const auto& of_one_summary : traces)
    largest = std::max(largest, split_r_hat(of_one_summary));
  return largest;
}

std::string report_r_hat(Report& report, const Sampler& sampler, Monitor& monitor) {
  report.set_null("evidence/r_hat");
  const std::optional<Chain>& chain = sampler.plan().method->chain;
  const Execution& execution = sampler.runner().execution();
  // On an unprotected network the chains cannot be run again without it.
  if (!chain || !has_array_form(*chain) || why_unprotected(execution.network)) return "";
  if (sampler.drawn() < 2) return "R-hat needs --samples 2 or more";
  if (chain->iterations < 2 * fewest_looks) return "too few iterations for R-hat";
  const std::uint32_t chains = std::min(sampler.drawn(), most_chains);
  const std::optional<double> r_hat = r_hat_of(*chain, execution, chains, monitor);
  if (!r_hat) return "no R-hat, since the chains stand still";
  report.set_number("evidence/r_hat", std::min(*r_hat, largest_r_hat));
  return fmt::format("R-hat {:.3f} over {} chains{}", *r_hat, chains,
                     *r_hat > 1.1 ? ", which have NOT mixed" : "");
}

}  // namespace

std::optional<double> split_r_hat(std::span<const std::vector<double>> traces) {
  const std::size_t length = traces.front().size() / 2;
  std::vector<double> means;
  std::vector<double> variances;
  for (const std::span<const double> trace : traces) {
    for (const std::span<const double> part : {trace.first(length), trace.last(length)}) {
      means.push_back(mean_of(part));
      variances.push_back(variance_of(part));
    }
  }
  const double within = mean_of(variances);
  const double between = variance_of(means);
  if (within == 0) return between == 0 ? std::nullopt : std::optional(-log_zero);
  return std::sqrt(1 - 1 / static_cast<double>(length) + between / within);
}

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
