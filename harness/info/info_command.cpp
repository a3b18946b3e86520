#include "locus/harness/commands/command.hpp"
#include "locus/harness/info/graph_facts.hpp"
#include "locus/harness/instance/graph_settings.hpp"
#include "locus/models/graph/generators.hpp"

namespace locus {
namespace {

Job prepare_info(Settings& settings, Report& loaded, Monitor& loading) {
  return [graph = read_graph(settings, loaded, loading)](Report& report, Monitor& monitor) {
    report_graph_facts(report, graph, monitor);
  };
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "describe a graph",
          .options = {"Graph"},
          .prepare = prepare_info,
          .notes = generator_help()};
}

}  // namespace locus
