#include "locus/harness/sampling/pilots.hpp"

#include <algorithm>

#include "locus/protocols/samplers/arrays/cftp_run.hpp"

namespace locus {
namespace {

/// There are fewer where they are costly.
constexpr std::uint32_t most_pilots = 8;

std::uint64_t pilot_seed() {
  return derive_seed(0, "pilot");
}

/// In table look-ups and the like, which take a few nanoseconds.
double work_of_an_iteration(const LocalModel& model) {
  double work = 0;
  for (Variable v = 0; v < model.size(); ++v) {
    const Site site = model.site(v);
    double update = 8.0 * site.domain();
    for (const Term& term : site.terms()) {
      const Table& table = site.table(term);
      update += static_cast<double>(
          std::max<std::size_t>({table.entry_count(), table.arity(), site.domain()}));
    }
    work += 1 + site.degree() + update / (site.degree() + 1);
  }
  return work;
}

}  // namespace

PilotResult pilot_cftp(const LocalModel& model, const std::vector<Territory>& territories,
                       Patience patience, Monitor& monitor) {
  const bool is_brief = patience == Patience::brief;
  const std::uint32_t longest = is_brief ? 1U << 12U : 1U << 18U;
  const double budget = is_brief ? 1e8 : 3e9;
  const double each = work_of_an_iteration(model);
  PilotResult result{.finished = true};
  double spent = 0;
  for (std::uint32_t pilot = 0; pilot < most_pilots && spent < 2e7; ++pilot) {
    CftpRun run(model, territories, pilot_seed(), pilot);
    // A large instance may go past the budget while each attempt halves what is undecided.
    bool is_closing_in = false;
    while (!run.is_finished()) {
      const bool is_affordable = 2 * each * run.next_length() <= budget;
      if (run.next_length() > longest || !(is_affordable || is_closing_in)) {
        return {.rounds = run.cost().rounds};
      }
      const std::uint64_t before = run.undecided();
      spent += each * run.next_length();
      run.attempt(monitor);
      is_closing_in = !is_brief && 2 * run.undecided() <= before;
    }
    result.rounds = std::max<std::uint64_t>(result.rounds, run.cost().rounds);
  }
  return result;
}

PilotResult pilot_protocol(const Protocol& protocol, const Graph& graph, Patience patience,
                           Monitor& monitor) {
  const bool is_brief = patience == Patience::brief;
  const std::uint64_t each = 1 + std::uint64_t{graph.arc_count()} + graph.vertex_count();
  const auto limit = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      is_brief ? 1U << 12U : 1U << 18U, (is_brief ? 5'000'000 : 500'000'000) / each));
  PilotResult result{.finished = true};
  std::uint64_t spent = 0;
  for (std::uint32_t pilot = 0; pilot < most_pilots && spent < 2'000'000; ++pilot) {
    const RunResult run =
        run_protocol(protocol, {.graph = &graph},
                     {.seed = pilot_seed(), .sample = pilot, .max_rounds = limit}, monitor);
    if (run.status != RunStatus::complete) return {.rounds = limit};
    result.rounds = std::max<std::uint64_t>(result.rounds, run.cost.rounds);
    spent += each * run.cost.rounds;
  }
  return result;
}

}  // namespace locus
