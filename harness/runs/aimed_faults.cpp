#include "locus/harness/runs/aimed_faults.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct Guess {
  std::size_t place = 0;
  std::string key;
  nlohmann::json items;
  When when;
  std::vector<Vertex> targets{0};

  bool fits(const Output& output) const {
    const auto value = nlohmann::json::parse(to_json_text(output), nullptr, false);
    return std::ranges::all_of(items.items(), [&](const auto& item) {
      return value.contains(item.key()) && value[item.key()] == item.value();
    });
  }
};

/// What one run shows of the guesses, which are in the order of their moments.
struct Rehearsal {
  std::vector<Guess>& guesses;
  std::size_t settled = 0;
  bool was_wrong = false;
  std::vector<Output> outputs;

  /// By the outputs so far, for the faults that strike by `now`. It stops at a wrong guess.
  void settle(double now) {
    for (; !was_wrong && settled < guesses.size(); ++settled) {
      Guess& guess = guesses[settled];
      if (static_cast<double>(guess.when.period.start) / (guess.when.by_round ? 1 : 1e9) > now)
        return;
      std::vector<Vertex> targets;
      for (Vertex v = 0; v < outputs.size(); ++v) {
        if (guess.fits(outputs[v])) targets.push_back(v);
      }
      was_wrong = std::exchange(guess.targets, targets) != targets;
    }
  }
};

/// As a checker's rules. Its complaint only ends a run that has no more to show.
struct Onlooker {
  Rehearsal* rehearsal;

  Complaint invariant(const Scene& scene) const {
    std::vector<Output>& outputs = rehearsal->outputs;
    if (outputs.empty()) outputs.assign(scene.outputs.begin(), scene.outputs.end());
    rehearsal->settle(scene.now);
    if (rehearsal->was_wrong || rehearsal->settled == rehearsal->guesses.size()) return "";
    for (const Vertex v : scene.changed) outputs[v] = scene.outputs[v];
    return std::nullopt;
  }
};

std::vector<Fault> faults_by(const std::vector<Fault>& given, const std::vector<Guess>& guesses) {
  std::vector<Fault> faults;
  for (std::size_t place = 0; place < given.size(); ++place) {
    const auto guess = std::ranges::find(guesses, place, &Guess::place);
    std::ranges::move(guess == guesses.end() ? std::vector{given[place]}
                                             : aimed_at(given[place], guess->key, guess->targets),
                      std::back_inserter(faults));
  }
  return faults;
}

}  // namespace

Scenario aim_faults(Scenario scenario, Report& report, const Monitor& monitor) {
  if (scenario.execution.wheres.empty()) return scenario;
  std::vector<Fault>& faults = scenario.execution.network.faults;
  const std::vector<Fault> given = faults;
  std::vector<Guess> guesses;
  for (const auto& [place, where] : std::exchange(scenario.execution.wheres, {}))
    guesses.push_back(
        {place, where.key, nlohmann::json::parse(where.items), when_of(given[place])});
  std::ranges::stable_sort(guesses, {}, [](const Guess& it) { return it.when.period.start; });

  const std::shared_ptr<const Protocol> protocol = scenario.quiet_protocol();
  for (std::size_t tries_left = 8 * guesses.size();; --tries_left) {
    faults = faults_by(given, guesses);
    Rehearsal rehearsal{guesses};
    const CheckerOf<Onlooker> onlooker({&rehearsal});
    Scenario trial = scenario;
    trial.checking = {&onlooker};
    const RunResult result = simulate(trial, *protocol, monitor);
    if (result.status == RunStatus::out_of_time) throw Refusal("{}", result.error);
    rehearsal.settle(INFINITY);
    if (!rehearsal.was_wrong) break;
    if (tries_left == 0) {
      throw Refusal(
          "the vertices of a fault's `where` differ each time that the run is repeated; "
          "name them, or let --audit look for unseeded randomness");
    }
  }
  for (const auto& [place, key, items, when, targets] : guesses) {
    if (!targets.empty()) continue;
    const Moment start = when.period.start;
    report.note(fmt::format(
        "the {} at {} strikes nobody: no output has {} then", kind_of(given[place]),
        when.by_round ? fmt::format("round {}", start) : format_duration(Duration(start)),
        printable(items.dump())));
  }
  return scenario;
}

}  // namespace locus
