#include "locus/actors/engines/engines.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/hosting/child_run.hpp"
#include "locus/harness/hosting/debugger.hpp"
#include "locus/harness/hosting/host.hpp"
#include "locus/harness/hosting/plugin_loader.hpp"

namespace locus {

// What stands in for other processes and other machines, in a build that has neither.
namespace {

[[noreturn]] void refuse(std::string_view what) {
  throw Refusal("this build of Locus cannot {}", what);
}

}  // namespace

std::unique_ptr<Host> start_child(const UserCode& /*code*/, const char* /*role*/) {
  refuse("start a process for a protocol or a checker");
}

RunResult run_near_code(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                        const NetworkOptions& /*network*/, Monitor& monitor) {
  return run_protocol(protocol, problem, options, monitor);
}

bool has_terminal() {
  return false;
}

const PluginEntry& load_plugin(const char*, const std::string&, const char*, const char*, bool) {
  refuse("load a plug-in");
}

bool is_early_plugin(const std::string& /*name*/) {
  return false;
}

std::shared_ptr<Workers> read_briefed_workers(Settings& settings, bool /*protocol_is_local*/) {
  if (settings.has("workers")) refuse("use --workers");
  return nullptr;
}

Job with_work_report(const std::shared_ptr<Workers>& /*workers*/, Job job) {
  return job;
}

// The playground has some of them.
#ifndef __EMSCRIPTEN__
std::vector<Command> system_commands() {
  return {};
}
#endif

}  // namespace locus
