#include "locus/harness/commands/grade/assignment.hpp"

#include <algorithm>
#include <filesystem>

#include "locus/harness/checking/grading/places.hpp"
#include "locus/harness/commands/recipe.hpp"
#include "locus/harness/hosting/user_code.hpp"
#include "locus/harness/inputs/roles.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/runs/scenario.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus {
namespace {

/// A protocol of each style that any scenario fits.
class StandIns {
 public:
  /// Keeps one that fits. Throws an InputError if the command takes the case with neither.
  void try_out(GradedCase& it, const Settings& options, const Command& command,
               Monitor& monitor) const {
    const auto in_rounds =
        objection(it.stand_in = source("step(self, inbox)", options), options, command, monitor);
    if (!in_rounds) return;
    const auto by_events =
        objection(it.stand_in = source("on_start(self)", options), options, command, monitor);
    if (!by_events) return;
    if (*by_events == *in_rounds) throw InputError("case {}: {}", in_quotes(it.name), *in_rounds);
    throw InputError("case {} fits neither the round style ({}) nor the event style ({})",
                     in_quotes(it.name), *in_rounds, *by_events);
  }

 private:
  static std::string source(const char* method, Settings options) {
    std::string code = fmt::format(
        "from locus import Vertex\nclass StandIn(Vertex):\n    def {}: pass\n"
        "    def on_corrupt(self): pass\n",
        method);
    for (const std::string& role : read_role_names(options))
      code += fmt::format("globals()[{}] = StandIn\n", json_string(role));
    return code;
  }

  std::optional<std::string> objection(const std::string& code, Settings scenario,
                                       const Command& command, Monitor& monitor) const {
    scenario.set("protocol", folder_.write("stand_in.py", code));
    // On a busy machine a short timeout would run out here, where real time is all that there is.
    if (Settings(scenario).duration("timeout") != std::chrono::nanoseconds(0))
      scenario.set("timeout", "10min");
    try {
      Report ignored;
      command.prepare(scenario, ignored, monitor);
      scenario.reject_unused();
      return std::nullopt;
    } catch (const InputError& error) {
      return error.what();
    }
  }

  PrivateFolder folder_;
};

void reject_foreign_options(const Settings& options) {
  for (const auto& [name, entry] : options.entries()) {
    if (name == "protocol") options.fail(name, "each submission is the protocol");
    if (!describes_run(name)) options.fail(name, "an assignment cannot set this");
    if (name == "graph" && entry.values[0] == "-") {
      options.fail(name, "every submission needs the graph, so it cannot be standard input");
    }
  }
}

bool has_traitors(const Settings& scenario) {
  const auto mentions_them = [](const Settings& options, const char* key) {
    return options.has(key) &&
           lower_case(join(options.entries().at(key).values, ",")).find("byzantine") !=
               std::string::npos;
  };
  return mentions_them(scenario, "faults") ||
         std::ranges::any_of(scenario.tables("fault"),
                             [&](const Settings& fault) { return mentions_them(fault, "kind"); });
}

/// Those that it reads, and those that a parameter names.
std::vector<std::string> files_named_in(Settings scenario) {
  std::vector<std::string> files;
  rewrite_paths(scenario, [&](const std::string& file) { return files.emplace_back(file); });
  for (const std::string& pair : scenario.texts("param"))
    files.emplace_back(trim(value_of_pair("param", pair)));
  std::erase_if(files, [](const std::string& file) {
    std::error_code unreadable;
    return !std::filesystem::is_regular_file(file, unreadable);
  });
  return files;
}

/// Takes over those of the defaults that its command knows, and sets what grading needs.
void complete_case(GradedCase& it, Settings& scenario, Settings defaults, const Command& command) {
  for (const auto& [name, entry] : scenario.entries()) {
    if (name == "memory" || command.takes(name)) continue;
    scenario.fail(name, fmt::format("has no effect on a case whose command is {}", command.name));
  }
  for (const std::string& name : option_names()) {
    if (name != "memory" && !command.takes(name)) defaults.erase(name);
  }
  scenario.inherit(defaults);
  if (!has_traitors(scenario)) scenario.erase("adversary");
  if (!scenario.has("check")) {
    throw InputError(
        "case {} has no checker; pass --check FILE.py, or name a built-in with `check`",
        in_quotes(it.name));
  }
  // All submissions meet the same coins, and so does a second grading.
  if (!scenario.has("seed")) {
    scenario.set("seed", "1");
    if (command.takes("further-seeds")) scenario.set("further-seeds", "true");
  }
  if (!scenario.has("budget")) scenario.set("budget", "1min");
  Settings limits = scenario;
  it.budget = *limits.duration("budget");
  it.memory = limits.size("memory").value_or(std::uint64_t{1} << 30U);
  scenario.erase("memory");
  it.inputs = files_named_in(scenario);
  it.bounds_depth = scenario.has("max-depth");
  if (!fits_a_command_line(scenario)) it.scenario = to_portable_scenario(scenario);
  for (const auto& [name, entry] : scenario.entries()) {
    for (const std::string& value : entry.values) {
      // A file may not name code.
      if (!it.scenario.empty() && !names_code(name, value)) continue;
      std::ranges::move(option_words(name, value), std::back_inserter(it.words));
    }
  }
}

GradedCase read_case(Settings& table, std::size_t number) {
  const std::vector<std::string> commands{"run", "hunt", "explore"};
  GradedCase it{.name = std::string(trim(table.text("name").value_or(""))),
                .points = table.number("points").value_or(1),
                .command = commands[table.choice("command", commands).value_or(0)]};
  if (it.name.empty()) it.name = fmt::format("case {}", number);
  if (it.points < 0 || it.points > 1e6) table.fail("points", "must be from 0 to 1,000,000");
  for (const char* key : {"name", "points", "command"}) table.erase(key);
  reject_foreign_options(table);
  return it;
}

/// What the checker has: `check` or `invariant`, `eventually`, or both.
enum class JudgedBy : std::uint8_t { safety, conditions, both };

JudgedBy require_a_judge(Settings settings, const Monitor& monitor) {
  const std::optional<std::string> name = settings.text("check");
  if (!name || !names_code(*name)) return JudgedBy::safety;
  const auto checker = UserCode{.name = *name,
                                .timeout = std::chrono::minutes(10),
                                .monitor = &monitor,
                                .hosting = settings.environment.hosting}
                           .load_checker();
  if (!judges(checker.get())) {
    settings.fail("check", "the file only measures, so every submission would pass");
  }
  if (!has_conditions(checker.get())) return JudgedBy::safety;
  return checker->duties().check || checker->duties().invariant ||
                 operations_judge(checker.get()) != nullptr
             ? JudgedBy::both
             : JudgedBy::conditions;
}

}  // namespace

Settings read_overrides(Settings& settings) {
  if (settings.has("scenario")) {
    settings.fail("scenario", "the assignment holds the scenarios, and is named without an option");
  }
  Settings given;
  for (const char* name : {"check", "adversary", "seed", "budget", "memory"}) {
    if (const auto value = settings.text(name)) given.set(name, *value);
  }
  return given;
}

std::vector<GradedCase> read_assignment(const std::string& path, Settings given, Monitor& monitor) {
  const JudgedBy judged_by = require_a_judge(given, monitor);
  ExtraTables tables{.name = "case", .keys = option_names()};
  std::erase(tables.keys, "scenario");
  tables.keys.insert(tables.keys.end(), {"points", "command"});
  for (const TableKind& kind : table_kinds()) tables.keys.emplace_back(kind.name);
  inherit_scenario(given, path, {&tables, 1});
  // A title, for whoever reads the file.
  given.erase("name");
  reject_foreign_options(given);
  if (tables.found.empty()) throw InputError("{}: there is no [[case]] in it", printable(path));

  std::vector<GradedCase> cases;
  cases.reserve(tables.found.size());
  std::set<std::string> names;
  std::set<std::string> taken;
  const StandIns stand_ins;
  for (Settings& table : tables.found) {
    GradedCase& it = cases.emplace_back(read_case(table, cases.size() + 1));
    if (!names.insert(it.name).second) {
      throw InputError("{}: two cases are called {}", table.table_origin, in_quotes(it.name));
    }
    const Command& command = find_command(it.command);
    complete_case(it, table, given, command);
    it.skips_conditions =
        judged_by != JudgedBy::safety && table.has("until") && !table.has("within");
    if (it.skips_conditions && judged_by == JudgedBy::conditions) {
      table.fail("until",
                 "`eventually` is not judged where this ends a run, so every submission would "
                 "pass; add `within` to a run or a hunt");
    }
    table.environment = given.environment;
    stand_ins.try_out(it, table, command, monitor);
    for (const auto& [name, entry] : table.entries()) taken.insert(name);
  }
  for (const auto& [name, entry] : given.entries()) {
    if (name != "memory" && !taken.contains(name)) given.fail(name, "has no effect on any case");
  }
  return cases;
}

}  // namespace locus
