#include "locus/harness/commands/readers/scenario_reader.hpp"

#include <algorithm>
#include <functional>

#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/commands/readers/task_reader.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/inputs/port_settings.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/runs/written_messages.hpp"

namespace locus {
namespace {

void read_end(Settings& settings, Style style, Execution& execution) {
  const std::optional<RoundsOrTime> until = read_rounds_or_time(settings, "until", style);
  if (!until) return;
  if (until->is_rounds) {
    execution.limits.last_round = static_cast<std::uint32_t>(until->value);
  } else if (execution.engine == Engine::lockstep) {
    settings.fail("until", "lockstep has no time; give a number of rounds");
  } else {
    execution.limits.end_time = until->value;
    execution.engine = execution.engine.value_or(Engine::simulated);
  }
}

std::shared_ptr<const Protocol> load_adversary(Settings& settings, const Task& task,
                                               const Monitor& monitor) {
  const std::string name = settings.required_text("adversary");
  if (!names_code(name)) settings.fail("adversary", "must be FILE.py, FILE.so or exec:COMMAND");
  auto adversary = read_user_code(settings, name, monitor).load_protocol("--adversary");
  if ((adversary->style() == Style::rounds) != (task.protocol->style() == Style::rounds)) {
    settings.fail("adversary",
                  "must be of the protocol's style: both in rounds, or both by events");
  }
  return adversary;
}

void check_traitors(const Settings& settings, const Task& task, const Execution& execution) {
  for (const BasicFault& part : parts_of(execution.network.faults, task.graph())) {
    const auto* traitor = std::get_if<faults::Byzantine>(&part);
    if (traitor == nullptr) continue;
    if (traitor->twin)
      settings.fail("adversary", "would run in place of the twins; give only one of them");
    if (traitor->when.period.end != never) {
      settings.fail("adversary",
                    "keeps a vertex for good, so its byzantine fault cannot have `for`");
    }
    if (task.protocol->style() == Style::rounds && !traitor->when.by_round) {
      settings.fail("adversary",
                    "takes a vertex over in a round: give its byzantine fault `round`");
    }
  }
}

Execution read_run_rules(Settings& settings, const Task& task, const Monitor& monitor,
                         std::optional<Engine> engine) {
  const Style style = task.protocol->style();
  Execution execution =
      read_execution(settings,
                     {task.graph(), style, task.protocol.get(), task.problem.reach_all,
                      std::bind_front(written_message, std::cref(task))},
                     task.network.changes, engine);
  execution.needs_every_vertex = false;
  if (task.problem.medium != Medium::links &&
      execution.network.synchronizer == SynchronizerKind::none)
    settings.fail("synchronizer", "--medium needs one, to tell which messages collide");
  read_end(settings, style, execution);
  execution.max_rounds =
      settings.count("max-rounds", 0, no_limit - 1).value_or(default_max_rounds(task, execution));
  execution.limits.max_messages = settings.count("max-messages");
  execution.limits.budget = settings.duration("budget");
  if (settings.text("adversary")) {
    check_traitors(settings, task, execution);
    execution.adversary = load_adversary(settings, task, monitor);
  }
  return execution;
}

/// `--within` and `--every`. `wants_series` if a file or a page will show the measures over time.
Checking read_checking(Settings& settings, const Task& task, const Execution& execution,
                       bool wants_series) {
  Checking checking{task.checker.get(), 0, wants_series};
  const bool in_rounds = task.protocol->style() == Style::rounds;
  if (const auto within = read_rounds_or_time(settings, "within", task.protocol->style())) {
    if (!has_conditions(checking.checker))
      settings.fail_without_effect("within", "without a checker that defines eventually");
    if (in_rounds && !within->is_rounds)
      settings.fail("within", "a round-style protocol is judged after rounds; give their number");
    if (within->value == 0) settings.fail("within", "must be above 0");
    checking.within = within->value;
  }
  if (!task.duties().measure) {
    for (const char* name : {"every", "series"}) {
      settings.decline(name, "without a checker that defines measure");
    }
    return checking;
  }
  const Time end = execution.limits.end_time;
  if (const auto every = read_rounds_or_time(settings, "every", task.protocol->style())) {
    constexpr Time most_measurements = 10'000'000;
    if (in_rounds && !every->is_rounds) {
      settings.fail("every", "a round-style protocol is measured after rounds; give their number");
    }
    if (every->value == 0) settings.fail("every", "must be above 0");
    if (!in_rounds && end != never && end / every->value > most_measurements) {
      settings.fail("every", "would take over 10,000,000 measurements before --until");
    }
    checking.every = every->value;
  } else if (wants_series && !in_rounds) {
    const Time delay = std::max(execution.network.link.delay, default_virtual_delay).count();
    checking.every = end != never ? std::max<Time>(1, end / 200) : delay;
  }
  return checking;
}

}  // namespace

Scenario read_scenario(Settings& settings, std::shared_ptr<const Graph> graph,
                       const Monitor& monitor, std::optional<Engine> engine) {
  Scenario scenario{.task = read_task(settings, std::move(graph), monitor)};
  scenario.graph = scenario.task.network.graph;
  scenario.execution = read_run_rules(settings, scenario.task, monitor, engine);
  scenario.series_path = read_output(settings, "series", ".csv").path;
  scenario.checking =
      read_checking(settings, scenario.task, scenario.execution,
                    !scenario.series_path.empty() || scenario.execution.observer != nullptr);
  scenario.runs = settings.count("samples", 1, no_limit - 1).value_or(1);
  if (scenario.runs > 1 && !scenario.execution.wheres.empty())
    settings.fail("samples",
                  "a fault's `where` is for one run; a sweep's `repetitions` makes many");
  scenario.out = read_output(settings, "out");
  const auto weight = settings.entries().find("weight");
  scenario.weights_follow_seed =
      weight != settings.entries().end() && weight->second.values[0] == "random";
  scenario.ports_follow_seed = copies_with_random_ports(settings);
  scenario.audit = settings.flag("audit");
  scenario.audits_reliance = !settings.environment.is_graded;
  if (scenario.audit && !scenario.task.code) settings.decline("audit", "on a built-in");
  return scenario;
}

}  // namespace locus
