#include "locus/harness/checking/hunt/trial.hpp"

#include <map>
#include <numeric>

#include "locus/harness/checking/story/recorded_run.hpp"
#include "locus/harness/inputs/problem.hpp"
#include "locus/harness/runs/written_messages.hpp"

namespace locus {

std::set<Vertex> Trial::failing_vertices() const {
  std::set<Vertex> failing(traitors.begin(), traitors.end());
  for (const Fault& fault : faults) {
    if (const auto vertex = failing_vertex_of(fault)) failing.insert(*vertex);
  }
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::leave) failing.insert(change.vertex);
  }
  return failing;
}

bool Trial::has_idle_restart(const Graph& graph) const {
  std::vector<std::pair<Vertex, Moment>> restarts;
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::join) restarts.emplace_back(change.vertex, change.at);
  }
  const std::vector<BasicFault> parts = parts_of(faults, graph);
  for (const BasicFault& part : parts) {
    const auto* crash = std::get_if<faults::Crash>(&part);
    if (crash != nullptr && crash->amnesia)
      restarts.emplace_back(crash->vertex, crash->when.period.end);
  }
  return std::ranges::any_of(parts, [&](const BasicFault& part) {
    const auto* stop = std::get_if<faults::Stop>(&part);
    return stop != nullptr && std::ranges::any_of(restarts, [&](const auto& it) {
             return it.first == stop->vertex && it.second >= stop->when.period.start;
           });
  });
}

std::uint32_t Trial::most_strikes(const Graph& graph) const {
  // The edges' count stands under no vertex.
  std::map<std::optional<Vertex>, std::uint32_t> strikes;
  std::uint32_t most = 0;
  for (const Fault& fault : faults) {
    if (has_part<faults::Crash>({&fault, 1}, graph) ||
        has_part<faults::Corrupt>({&fault, 1}, graph)) {
      most = std::max(most, ++strikes[failing_vertex_of(fault)]);
    }
  }
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::leave) most = std::max(most, ++strikes[change.vertex]);
    if (change.kind == Change::Kind::remove_edge) most = std::max(most, ++strikes[std::nullopt]);
  }
  return most;
}

TrialRunner::TrialRunner(Scenario request, SearchOptions search, TrialFreedom freedom,
                         const Monitor& monitor)
    : request_(std::move(request)),
      search_(std::move(search)),
      freedom_(std::move(freedom)),
      monitor_(monitor) {
  // The monitor keeps the time of the whole hunt.
  request_.execution.limits.budget.reset();
  for (const std::string& text : search_.lies)
    lies_.push_back(written_message(request_.task, text));
}

Trial TrialRunner::plain_trial() const {
  const Execution& execution = request_.execution;
  Trial trial{.seed = freedom_.seed ? execution.seed : execution.network_seed,
              .link = execution.network.link,
              .faults = execution.network.faults};
  if (!search_.each_input.empty())
    trial.inputs.assign(graph().vertex_count(), search_.each_input[0]);
  if (search_.each_ids) {
    trial.ids.resize(graph().vertex_count());
    std::iota(trial.ids.begin(), trial.ids.end(), 0);
  }
  if (search_.each_ports) trial.ports = plain_numbering(graph());
  return trial;
}

bool TrialRunner::is_possible(const Trial& trial) const {
  if (trial.changes.empty()) return true;
  try {
    FaultSchedules schedules(graph());
    apply(request_for(trial).execution.network.changes, graph(), schedules);
    return true;
  } catch (const ImpossibleChange&) {
    return false;
  }
}

Scenario TrialRunner::request_for(const Trial& trial) const {
  Scenario request = request_;
  Execution& execution = request.execution;
  Problem& problem = request.task.problem;
  if (freedom_.seed) request.reseed(trial.seed);
  if (freedom_.network_seed) execution.network_seed = trial.seed;
  if (!trial.inputs.empty()) problem.inputs = trial.inputs;
  if (!trial.ids.empty()) problem.list_ids(trial.ids);
  if (!trial.ports.empty()) problem.number_ports(trial.ports);

  NetworkOptions& network = execution.network;
  set_links(trial.link, network);
  network.faults = trial.faults;
  add_traitors(trial, network);
  network.script.messages.insert(network.script.messages.end(), trial.holds.begin(),
                                 trial.holds.end());
  network.changes.by_round = in_rounds();
  network.changes.list.insert(network.changes.list.end(), trial.changes.begin(),
                              trial.changes.end());
  request.task.network.changes = network.changes;
  if (freedom_.max_rounds) execution.max_rounds = default_max_rounds(request.task, execution);
  return request;
}

void TrialRunner::set_links(const LinkProfile& link, NetworkOptions& network) const {
  for (const LinkOption& option : link_options()) {
    const double value = option.field.get(link);
    if (value == option.field.get(network.link)) continue;
    option.field.set(network.link, value);
    for (LinkProfile& profile : network.arc_links) option.field.set(profile, value);
    for (LinkOverride& own : network.overrides) option.field.set(own.profile, value);
    for (LinkPeriod& period : network.periods) option.field.set(period.profile, value);
  }
}

void TrialRunner::add_traitors(const Trial& trial, NetworkOptions& network) const {
  for (const Vertex v : trial.traitors) {
    network.faults.emplace_back(faults::Byzantine{v, {{}, in_rounds()}, Lies::scripted});
  }
  for (const auto& [from, to, number, value, at] : trial.lies) {
    if (in_rounds() || at) {
      const When when = at ? When::at(Duration(*at)) : When::in_round(number);
      network.faults.emplace_back(
          faults::Lie{from, to, when, search_.lies[value], lies_[value], network.reach_all});
    } else {
      network.script.messages.push_back({.from = from,
                                         .to = to,
                                         .number = number,
                                         .lie = lies_[value],
                                         .lie_text = search_.lies[value]});
    }
  }
  if (in_rounds()) return;
  for (const Vertex v : trial.traitors)
    network.script.messages.push_back({.from = v, .drop = true});
}

bool TrialRunner::can_cut_short() const {
  return !in_rounds() && request_.task.duties().invariant &&
         request_.execution.limits.end_time != never;
}

Outcome TrialRunner::run(const Trial& trial, Time end, TurnLog* log, TraceSink* trace) const {
  monitor_.check();
  Scenario request = request_for(trial);
  Time& end_time = request.execution.limits.end_time;
  const bool is_cut_short = can_cut_short() && end < end_time;
  if (is_cut_short) end_time = end;
  RunResult result = simulate(request, protocol(), monitor_, trace, log);
  if (is_cut_short) result.complaint.reset();
  if (is_cut_short && result.status == RunStatus::blocked) return {};
  return outcome_of(result, protocol().style());
}

}  // namespace locus
