#include <algorithm>
#include <atomic>
#include <numeric>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"

namespace locus {
namespace {

struct CoupleRequest {
  Instance instance;
  SamplingOptions sampling;
  std::uint32_t pairs = 1;
  std::uint32_t max_rounds = 0;
  std::uint64_t seed = 0;
  unsigned threads = 1;
};

double rounds_after(const Method& method, std::uint32_t iterations) {
  Chain chain = *method.chain;
  chain.iterations = iterations;
  return static_cast<double>(method.placement->network_rounds(chain.kind->rounds(chain)));
}

std::uint32_t iterations_within(const Method& method, std::uint32_t rounds) {
  const double each = std::max(1.0, rounds_after(method, 2) - rounds_after(method, 1));
  return static_cast<std::uint32_t>(std::max(0.0, 1 + (rounds - rounds_after(method, 1)) / each));
}

void report_proof(Report& report, const Method& method, double epsilon) {
  const Bound* bound = method.proofs->quickest(epsilon);
  report.set_null("proved");
  if (bound == nullptr) return report.line("proved", "nothing: " + method.proofs->obstacle);
  const std::uint32_t iterations = *bound->iterations_for(epsilon);
  const auto rounds = static_cast<std::uint64_t>(rounds_after(method, iterations));
  report.set_number("proved/epsilon", epsilon);
  report.set_count("proved/iterations", iterations);
  report.set_count("proved/rounds", rounds);
  report.set_text("proved/reason", bound->condition);
  report.line("proved", fmt::format("total variation {:g} after {} ({}): {}", epsilon,
                                    counted(iterations, "iteration"), counted(rounds, "round"),
                                    bound->condition));
}

struct Meetings {
  StartPair starts = StartPair::random;
  double mean_iterations = 0;
  double mean_rounds = 0;
  std::uint32_t most_iterations = 0;
};

/// Nothing if some pair did not meet within the limit.
std::optional<Meetings> measure_meetings(const CoupleRequest& request, const Method& method,
                                         StartPair starts, Monitor& monitor) {
  const std::uint32_t most = iterations_within(method, request.max_rounds);
  std::vector<std::uint32_t> times(request.pairs);
  std::atomic<bool> all_met = true;
  QuietMonitor quiet(monitor);
  parallel_for(request.pairs, request.threads, [&](std::size_t pair) {
    if (!all_met) return;
    monitor.check();
    monitor.progress("pairs", static_cast<double>(pair), request.pairs);
    const auto copies = method.chain->kind->coupling()(
        {*method.chain, starts, request.seed, static_cast<std::uint32_t>(pair)});
    const std::optional<std::uint32_t> time = meeting_time(*copies, most, quiet);
    times[pair] = time.value_or(0);
    if (!time) all_met = false;
  });
  if (!all_met) return std::nullopt;
  double rounds = 0;
  for (const std::uint32_t time : times) rounds += rounds_after(method, time);
  const double iterations = std::accumulate(times.begin(), times.end(), 0.0) / request.pairs;
  return Meetings{starts, iterations, rounds / request.pairs, std::ranges::max(times)};
}

void execute_couple(const CoupleRequest& request, Report& report, Monitor& monitor) {
  const SamplingPlan plan = plan_sampling(request.instance, request.sampling, monitor);
  const Method& method = *plan.method;
  report.set_text("protocol", plan.protocol);
  report.set_count("seed", request.seed);
  report.set_count("samples", request.pairs);
  report.line("protocol", fmt::format("{}, seed {}", plan.protocol, request.seed));
  report_proof(report, method, request.sampling.epsilon);

  std::optional<Meetings> worst;
  std::uint32_t most_iterations = 0;
  for (const StartPair starts : start_pairs) {
    const std::optional<Meetings> meetings = measure_meetings(request, method, starts, monitor);
    if (!meetings) {
      report.set_text("status", name_of(RunStatus::round_limit));
      report.set_text("worst_starts", name_of(starts));
      throw Refusal("two copies had not met at the limit of {} (--max-rounds), from {} starts",
                    counted(request.max_rounds, "round"), name_of(starts));
    }
    report.set_number(fmt::format("iterations_by_starts/{}", name_of(starts)),
                      meetings->mean_iterations);
    most_iterations = std::max(most_iterations, meetings->most_iterations);
    if (!worst || meetings->mean_iterations > worst->mean_iterations) worst = meetings;
  }
  report.set_text("status", name_of(RunStatus::complete));
  report.set_text("worst_starts", name_of(worst->starts));
  report.set_number("coalescence/mean_iterations", worst->mean_iterations);
  report.set_number("coalescence/mean_rounds", worst->mean_rounds);
  report.set_count("coalescence/most_iterations", most_iterations);
  report.line("starts", fmt::format("{}, the slowest of {} kinds", name_of(worst->starts),
                                    start_pairs.size()));
  report.line("measured",
              fmt::format("{} met after {:.1f} iterations ({:.1f} rounds) on average, {} at most",
                          counted(request.pairs, "pair"), worst->mean_iterations,
                          worst->mean_rounds, with_commas(most_iterations)));
}

/// Throws the InputError for `--protocol` unless two copies of it can share their randomness.
void require_coupling(const SamplerChoice& choice, const Settings& settings) {
  const auto can_couple = [](const SamplerHandle& sampler) {
    return sampler && sampler->as_chain() != nullptr && sampler->as_chain()->coupling() != nullptr;
  };
  if (can_couple(choice.sampler)) return;
  std::vector<std::string> names;
  for (const SamplerHandle& sampler : samplers()) {
    if (can_couple(sampler)) names.push_back(sampler->name());
  }
  const std::string last = names.back();
  names.pop_back();
  settings.fail("protocol", fmt::format("must be {} or {}", join(names, ", "), last));
}

Job prepare_couple(Settings& settings, Report& report, Monitor& monitor) {
  const auto request = std::make_shared<CoupleRequest>();
  SamplingOptions& sampling = request->sampling;
  sampling.protocol = settings.text("protocol").value_or("luby-glauber");
  const SamplerChoice choice =
      settings.read("protocol", parse_sampler).value_or(parse_sampler(sampling.protocol));
  require_coupling(choice, settings);
  sampling.epsilon = settings.fraction("epsilon").value_or(0.25);
  // The chain is wanted whether or not anything is proved of it.
  sampling.iterations = 0;
  request->pairs = settings.count("samples", 1, 100'000'000).value_or(10);
  request->max_rounds = settings.count("max-rounds", 0, max_iterations).value_or(100'000);
  request->seed = read_seed(settings);
  request->threads = read_threads(settings);
  request->instance = read_instance(settings, report, monitor);
  return
      [request](Report& result, Monitor& progress) { execute_couple(*request, result, progress); };
}

}  // namespace

Command couple_command() {
  return {.name = "couple",
          .summary = "measure how soon a chain forgets its start, beside what is proved",
          .options = {"Graph", "Model", "protocol", "max-rounds", "samples", "epsilon", "seed",
                      "threads"},
          .prepare = prepare_couple,
          .notes =
              "Runs --samples pairs [10] of copies of a chain [luby-glauber] with shared\n"
              "randomness, until they agree. It does so from random, extremal, ordered and "
              "alternating\n"
              "starts, and reports the worst. The proved count is for --epsilon [0.25].\n\n"
              "Example:\n"
              "  locus couple --graph regular:n=1000,d=10 --model coloring:q=40"};
}

}  // namespace locus
