#include "locus/harness/commands/readers/task_reader.hpp"

#include <algorithm>

#include "locus/actors/core/run.hpp"
#include "locus/harness/commands/readers/needs_check.hpp"
#include "locus/harness/hosting/library.hpp"
#include "locus/harness/inputs/problem.hpp"
#include "locus/harness/inputs/roles.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/runs/joint_checker.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/checkers/catalog.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus {
namespace {

const Classic& classic_named(const Settings& settings, const Spec& spec) {
  if (const Classic* classic = find_classic(spec.name())) return *classic;
  std::vector<std::string> names;
  for (const Classic& classic : classics()) names.emplace_back(classic.name());
  for (const LibraryProtocol& other : library_protocols()) names.emplace_back(other.name);
  const std::string advice = suggestion(spec.name(), names);
  settings.fail(
      "protocol",
      fmt::format(
          "{} is not FILE.py, FILE.so, exec:COMMAND or a built-in{}", in_quotes(spec.name()),
          advice.empty() ? " of `locus run --list`; a sampler needs `locus sample`" : advice));
}

/// Declines the options that would reach neither this built-in nor a user's checker.
void decline_unread(Settings& settings, const Classic& classic, const Problem& problem) {
  for (const auto& [option, use] : {std::pair{"root", unsigned{Classic::root}},
                                    {"inputs", Classic::inputs},
                                    {"input", Classic::inputs},
                                    {"weight", Classic::weights},
                                    {"iterations", Classic::iterations},
                                    {"param", 0},
                                    {"roles", 0},
                                    {"orient", 0},
                                    {"reach", 0}}) {
    if (use == Classic::root && has_no_root(problem)) continue;
    if ((classic.uses & use) == 0) settings.decline(option, fmt::format("on {}", classic.name()));
  }
}

std::string library_checker_named(const std::string& name) {
  return library_checker_module(lower_case(trim(name)));
}

std::shared_ptr<const Checker> checker_named(Settings& settings, const std::string& name,
                                             const Monitor& monitor) {
  const std::string module = library_checker_named(name);
  if (names_code(name) || !module.empty()) {
    return read_user_code(settings, name, monitor, module).load_checker();
  }
  return lower_case(name) == "none" ? nullptr : make_checker(name);
}

/// `task.checker_name` is the protocol's own at first. Returns whether the checker is code, which
/// may read any option.
bool read_checker(Settings& settings, Task& task, const Monitor& monitor) {
  const std::string own = task.checker_name;
  const std::string name = settings.text("check").value_or(own);
  task.checker_name = name;
  task.checker = checker_named(settings, name, monitor);
  // To watch a built-in protocol must not switch its check off.
  if (names_code(name) && !task.duties().check && own != "none") {
    task.checker = joint_checker(checker_named(settings, own, monitor), task.checker);
    task.checker_name = fmt::format("{} and {}", own, name);
  }
  return names_code(name) || !library_checker_named(name).empty();
}

void read_medium(Settings& settings, Task& task) {
  const auto medium = settings.choice("medium", {"radio", "radio:cd", "beep"});
  if (!medium) return;
  if (!task.code)
    settings.fail("medium", fmt::format("{} needs links of its own", task.protocol->name()));
  if (task.protocol->style() != Style::rounds)
    settings.fail("medium",
                  "messages collide within a round, and an event-style protocol has none");
  if (task.problem.reach_all)
    settings.fail("reach", "under --medium a vertex reaches only its neighbours");
  task.problem.medium = static_cast<Medium>(1 + *medium);
}

}  // namespace

void refuse_falls(Settings& settings) {
  for (const char* name : {"coins", "each-coin"}) {
    if (settings.has(name)) settings.fail(name, "is only for a protocol in Python");
  }
}

std::optional<Falls> read_falls(Settings& settings, const UserCode& code, const Graph& graph) {
  if (code.kind() != UserCode::Kind::python) refuse_falls(settings);
  if (!settings.has("coins"))
    return settings.has("each-coin") && settings.flag("each-coin") ? std::optional(Falls())
                                                                   : std::nullopt;
  Falls falls;
  for (const std::string& pair : settings.texts("coins")) {
    const std::size_t sign = pair.rfind('=');
    const auto vertex =
        sign == std::string::npos ? std::nullopt : graph.find_vertex(pair.substr(0, sign));
    if (!vertex || falls.contains(*vertex))
      settings.fail("coins", fmt::format("{} is not VERTEX=N,... for another vertex of the graph",
                                         in_quotes(pair)));
    std::vector<std::uint32_t>& own = falls[*vertex];
    for (const std::string_view word : split(std::string_view(pair).substr(sign + 1), ',')) {
      const std::uint64_t fall = to_count(trim(word)).value_or(no_limit);
      if (fall >= no_limit)
        settings.fail("coins", fmt::format("{} is not the number of an outcome", in_quotes(word)));
      own.push_back(static_cast<std::uint32_t>(fall));
    }
  }
  return falls;
}

UserCode read_user_code(Settings& settings, const std::string& name, const Monitor& monitor,
                        std::string module) {
  UserCode code{.name = std::string(trim(name)),
                .module = std::move(module),
                .monitor = &monitor,
                .drops_classes = settings.choice("message-classes", {"dropped", "kept"}) == 0,
                .machine_alarm = settings.environment.machine_alarm,
                .hosting = settings.environment.hosting};
  if (code.is_hosted()) code.timeout = settings.duration("timeout").value_or(code.timeout);
  code.debugs =
      code.kind() == UserCode::Kind::python && settings.has("pdb") && settings.flag("pdb");
  if (code.timeout <= Duration::zero()) settings.fail("timeout", "must be above 0");
  for (const char* option : {"vertex-bound", "degree-bound", "neighbour-ids"}) {
    if (!settings.has(option) || code.can_be_told_less()) continue;
    settings.fail(
        option, fmt::format("{} was built for Locus 0.2.0, and would not follow it; build it again",
                            in_quotes(code.name)));
  }
  return code;
}

void read_problem_of(Task& task, Settings& settings) {
  task.problem = read_problem(settings, task.graph());
  task.problem.roles = read_roles(settings, task.graph().vertex_count());
  const auto* declared = dynamic_cast<const DeclaredNeeds*>(task.protocol.get());
  for (ProtocolRole& role : task.problem.roles)
    role.must_halt =
        declared == nullptr || std::ranges::count(declared->lasting_roles, role.name) == 0;
}

Task read_task(Settings& settings, std::shared_ptr<const Graph> graph, const Monitor& monitor) {
  Task task;
  const std::string name = settings.required_text("protocol");
  settings.decline("timeout", "without a protocol or checker that runs in another process");
  const LibraryProtocol* from_library = find_library_protocol(lower_case(trim(name)));
  const Classic* classic = nullptr;
  if (names_code(name) || from_library != nullptr) {
    task.code = read_user_code(settings, name, monitor,
                               from_library ? library_module(from_library->name) : "");
    task.code->falls = read_falls(settings, *task.code, *graph);
    task.code->roles = read_role_names(settings);
    task.protocol = task.code->load_protocol();
    task.checker_name = from_library != nullptr ? from_library->checker : "none";
  } else {
    const Spec spec(name);
    classic = &classic_named(settings, spec);
    refuse_falls(settings);
    if (asks_for_changes(settings) && !classic->bears_changes) {
      settings.fail("protocol",
                    fmt::format("{} needs a network that stays as it is", classic->name()));
    }
    task.protocol = classic->make(spec, *graph);
    task.crossings = classic->crossings;
    task.is_local = (classic->uses & Classic::whole_graph) == 0;
    task.checker_name = classic->checker_for(spec);
  }
  task.network = read_changes(settings, std::move(graph), task.protocol->style());
  read_problem_of(task, settings);
  read_medium(settings, task);
  if (classic != nullptr && (classic->uses & Classic::ids) != 0 && task.problem.ids == Ids::none) {
    settings.fail("ids", fmt::format("{} needs identifiers", classic->name()));
  }
  if (classic != nullptr && (classic->uses & Classic::root) != 0 && has_no_root(task.problem)) {
    settings.fail("root", fmt::format("{} needs a root", classic->name()));
  }

  require_needs(settings, task);
  if (classic != nullptr && !classic->bears_changes) {
    task.objection_to_changes = "the protocol needs a network that stays as it is";
  } else if (!task.problem.next_ports.empty()) {
    task.objection_to_changes = "a network that changes is no ring";
  } else if (settings.has("churn") || settings.has("mobility")) {
    task.objection_to_changes = "--churn and --mobility make all the changes themselves";
  }

  if (!read_checker(settings, task, monitor) && classic != nullptr) {
    decline_unread(settings, *classic, task.problem);
  }
  return task;
}

}  // namespace locus
