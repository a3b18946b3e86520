#pragma once

#include "harness/soundness/random_case.hpp"
#include "locus/harness/checking/hunt/trial.hpp"

namespace locus::test {

/// Whether a scenario has only faults that the options of a search allow.
inline bool keeps_to(const SearchOptions& options, const Scenario& scenario) {
  const NetworkOptions& network = scenario.execution.network;
  const Trial trial{.faults = network.faults, .changes = network.changes.list};
  const auto is_allowed = [&](const Fault& fault) {
    const std::string kind = kind_of(fault);
    const auto* crash = std::get_if<faults::Crash>(&fault);
    return options.allows(crash != nullptr && crash->amnesia ? "amnesia"
                          : kind == "corrupt"                ? "corrupt-state"
                          : kind == "lie"                    ? "byzantine"
                                                             : kind) ||
           (kind == "cut" && options.allows("loss"));
  };
  return std::ranges::all_of(trial.faults, is_allowed) &&
         (trial.changes.empty() || options.allows("churn")) &&
         trial.failing_vertices().size() <= options.max_faulty &&
         trial.most_strikes(*scenario.graph) <= options.max_strikes;
}

/// Draws scenarios as a user might write them for `locus run`, with the faults of a case.
class RunDrawer {
 public:
  /// Outages by round end by `last_return`.
  RunDrawer(const RandomCase& drawn, Moment last_return)
      : case_(drawn),
        options_(drawn.request.options),
        last_return_(last_return),
        dice_(derive_seed(drawn.seed, "runs")) {}

  /// With `has_ties`, faults often come at the very moment of another event.
  Scenario draw(bool has_ties) {
    has_ties_ = has_ties;
    Scenario scenario = case_.request.scenario;
    scenario.execution.network_seed = dice_.bits();
    NetworkOptions& network = scenario.execution.network;
    network.changes.by_round = case_.in_rounds();
    if (dice_.chance(0.6)) network.link.jitter = std::chrono::microseconds(950);
    if (dice_.chance(0.3)) network.link.delay *= 4;
    const bool is_raw = network.links == LinkMode::raw;
    // A reliable link hides these, unless their sender stops.
    if ((!is_raw || options_.allows("loss")) && dice_.chance(0.4)) network.link.loss = 0.3;
    if ((!is_raw || options_.allows("duplicate")) && dice_.chance(0.5))
      network.link.duplicate = 0.5;
    for (auto left = dice_.below(5); left > 0; --left) {
      Scenario struck = scenario;
      strike(options_.faults[dice_.below(options_.faults.size())], struck.execution.network);
      if (keeps_to(options_, struck) && is_possible(struck)) scenario = struck;
    }
    return scenario;
  }

 private:
  Period period() {
    const auto below = [&](Moment bound) { return static_cast<Moment>(dice_.below(bound)); };
    if (case_.in_rounds()) {
      const Moment start =
          below(std::min<Moment>({last_return_, 5, Moment{case_.request.rules.last_round} + 1}));
      return {start, start + 1 + below(std::min<Moment>(last_return_ - start, 4))};
    }
    const auto span = [&](Moment units) {
      return 500'000 * units + (has_ties_ ? 0 : 1 + below(499'999));
    };
    const Time start = dice_.chance(0.15) ? 0 : span(below(dice_.chance(0.7) ? 6 : 24));
    return {start, start + span(1 + below(12))};
  }

  void strike(const std::string& kind, NetworkOptions& network) {
    const Graph& graph = case_.graph();
    FaultAim aim{graph, dice_, case_.in_rounds()};
    aim.vertex = aim.peer = static_cast<Vertex>(dice_.below(graph.vertex_count()));
    for (Vertex u = 0; u < graph.vertex_count(); ++u) {
      if (network.reach_all || graph.find_arc(aim.vertex, u)) aim.receivers.push_back(u);
    }
    if (!aim.receivers.empty()) aim.peer = aim.receivers[dice_.below(aim.receivers.size())];
    aim.time = aim.rounds = period();
    if (kind == "churn") return add_absence(aim, network.changes.list);
    if (kind == "byzantine") return add_traitor(aim, network);
    if (const FaultDrawing* drawing = find_drawing(kind);
        drawing != nullptr && (graph.vertex_count() > 1 || kind != "partition")) {
      network.faults.push_back(drawing->draw(aim));
    }
  }

  void add_absence(const FaultAim& aim, std::vector<Change>& changes) {
    using enum Change::Kind;
    const auto [start, end] = aim.time;
    const bool comes_back = dice_.chance(0.7);
    if (aim.graph.find_arc(aim.vertex, aim.peer) && dice_.chance(0.5)) {
      changes.push_back({remove_edge, start, aim.vertex, {aim.peer}});
      if (comes_back)
        changes.push_back({add_edge, dice_.chance(0.2) ? start : end, aim.vertex, {aim.peer}});
      return;
    }
    const auto neighbours = aim.graph.neighbours(aim.vertex);
    changes.push_back({leave, start, aim.vertex, {}});
    if (comes_back)
      changes.push_back({join, end, aim.vertex, {neighbours.begin(), neighbours.end()}});
  }

  void add_traitor(const FaultAim& aim, NetworkOptions& network) {
    if (has_part<faults::Byzantine>(network.faults, aim.graph)) return;
    const Vertex v = aim.vertex;
    network.faults.emplace_back(faults::Byzantine{v, {{}, aim.in_rounds}, Lies::scripted});
    const auto lie = [&] { return RandomProtocol::word(2 * dice_.below(2)); };
    for (const Vertex u : aim.receivers) {
      for (std::uint32_t number = 0; number < 3; ++number) {
        if (dice_.chance(0.3)) continue;
        if (aim.in_rounds || number == 0) {
          network.faults.emplace_back(faults::Lie{
              v, u, {{aim.in_rounds ? number : period().start, never}, aim.in_rounds}, "", lie()});
        } else {
          network.script.messages.push_back(
              {.from = v, .to = u, .number = number, .hold = period().start, .lie = lie()});
        }
      }
    }
    if (!aim.in_rounds) network.script.messages.push_back({.from = v, .drop = true});
  }

  static bool is_possible(const Scenario& scenario) {
    const NetworkOptions& network = scenario.execution.network;
    if (Trial{.faults = network.faults, .changes = network.changes.list}.has_idle_restart(
            *scenario.graph))
      return false;
    try {
      FaultSchedules schedules(*scenario.graph);
      apply(scenario.execution.network.changes, *scenario.graph, schedules);
      return true;
    } catch (const ImpossibleChange&) {
      return false;
    }
  }

  const RandomCase& case_;
  const SearchOptions& options_;
  Moment last_return_;
  Random dice_;
  bool has_ties_ = false;
};

}  // namespace locus::test
