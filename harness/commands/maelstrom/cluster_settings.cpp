#include "locus/harness/commands/maelstrom/cluster_settings.hpp"

#include <algorithm>
#include <cmath>

#include "locus/harness/inputs/fault_settings.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/link_settings.hpp"
#include "locus/harness/maelstrom/services.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {
namespace {

/// Each takes four of the 1,024 descriptors that a process is usually allowed.
constexpr Vertex most_nodes = 200;

std::vector<std::string> numbered_names(std::uint64_t count) {
  std::vector<std::string> names(count);
  for (std::size_t v = 0; v < count; ++v) names[v] = fmt::format("n{}", v);
  return names;
}

std::vector<std::string> parse_names(const std::string& list) {
  std::vector<std::string> names;
  for (const std::string_view part : split(list, ',')) {
    const std::string name(trim(part));
    // It becomes a file's name too.
    if (name.empty() || name.size() > 64 ||
        lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") !=
            std::string::npos) {
      throw InputError("{} is not a name of letters, digits, - and _", in_quotes(name));
    }
    const bool is_client = name[0] == 'c' && to_count(name.substr(1));
    if (is_client ||
        std::ranges::count(Services::names, name) + std::ranges::count(names, name) > 0) {
      throw InputError("{} is the name of a client, a service or another node", in_quotes(name));
    }
    names.push_back(name);
    if (names.size() > most_nodes) throw InputError("there may be {} at most", most_nodes);
  }
  return names;
}

std::shared_ptr<const Graph> named_topology(const std::string& shape,
                                            const std::vector<std::string>& names) {
  const auto count = static_cast<Vertex>(names.size());
  const auto side = static_cast<Vertex>(std::ceil(std::sqrt(count)));
  std::vector<Edge> edges;
  for (Vertex v = 1; v < count; ++v) {
    if (shape == "grid") {
      if (v % side > 0) edges.push_back({v - 1, v});
      if (v >= side) edges.push_back({v - side, v});
    } else if (shape == "total") {
      for (Vertex u = 0; u < v; ++u) edges.push_back({u, v});
    } else {
      const Vertex children = shape == "line" ? 1 : shape == "tree" ? 2 : shape.back() - '0';
      edges.push_back({(v - 1) / children, v});
    }
  }
  return std::make_shared<const Graph>(count, edges, GraphLabels{.names = names});
}

void read_nodes(Settings& settings, Plan& plan, Report& report, Monitor& monitor) {
  const auto count = settings.count("node-count", 1, most_nodes);
  if (settings.has("graph")) {
    plan.links = plan.topology =
        std::make_shared<const Graph>(read_graph(settings, report, monitor));
    const Vertex vertices = plan.links->vertex_count();
    if (vertices == 0 || vertices > most_nodes) {
      settings.fail("graph", fmt::format("must have from 1 to {} vertices", most_nodes));
    }
    if (count.value_or(vertices) != vertices) {
      settings.fail("node-count", fmt::format("--graph has {} vertices", vertices));
    }
    plan.names = numbered_names(vertices);
    for (const char* name : {"nodes", "topology"}) settings.decline(name, "with --graph");
    return;
  }
  plan.names = settings.read("nodes", parse_names).value_or(parse_names("n1,n2,n3,n4,n5"));
  if (count) plan.names = numbered_names(*count);
  const std::vector<std::string> shapes{"grid", "line", "total", "tree", "tree2", "tree3", "tree4"};
  plan.topology =
      named_topology(shapes[settings.choice("topology", shapes).value_or(0)], plan.names);
  plan.links = named_topology("total", plan.names);
}

Duration parse_latency(const std::string& text) {
  const Duration latency = parse_duration(to_number(trim(text)) ? text + "ms" : text);
  if (latency > std::chrono::hours(1)) throw InputError("is over the limit of 1h");
  return latency;
}

/// --latency and --latency-dist are Maelstrom's words for a delay, a jitter and a distribution.
void read_latency_and_links(Settings& settings, Plan& plan) {
  const auto latency = settings.read("latency", parse_latency);
  const std::vector<std::string> shapes{"constant", "uniform", "exponential"};
  const std::size_t shape = settings.choice("latency-dist", shapes).value_or(0);
  ImpliedLink implied;
  if (latency) implied = {{.delay = *latency}, {"delay"}};
  if (latency && shape > 0) {
    implied = {{*latency, *latency, shape == 1 ? Distribution::uniform : Distribution::exponential},
               {"delay", "jitter", "distribution"}};
  } else if (shape > 0 && (settings.has("delay") || settings.has("link-delay"))) {
    settings.decline("latency-dist", "without --latency; --jitter spreads other delays");
  }
  for (const std::string_view name : implied.options) {
    if (settings.has(name)) settings.fail(name, "--latency and --latency-dist set this already");
  }
  read_links(settings, *plan.links, false, plan.network, implied);

  const auto reject_corruption = [](const Settings& place) {
    if (place.has("corrupt")) place.fail("corrupt", "Maelstrom's messages always arrive intact");
  };
  reject_corruption(settings);
  std::ranges::for_each(settings.tables("link"), reject_corruption);
}

}  // namespace

void read_cluster(Settings& settings, Plan& plan, Report& report, Monitor& monitor) {
  read_nodes(settings, plan, report, monitor);
  Body& offered = plan.workload.topology;
  for (Vertex v = 0; v < plan.node_count(); ++v) {
    Body& list = offered[plan.names[v]] = Body::array();
    for (const Vertex other : plan.topology->neighbours(v)) list.push_back(plan.names[other]);
  }
  plan.network.reach_all = true;
  plan.network.links = LinkMode::raw;
  read_latency_and_links(settings, plan);
  for (Settings& table : settings.tables("fault")) {
    table.required_text("kind");
    table.choice("kind", {"crash", "stop", "cut", "partition", "slow"});
    plan.network.faults.push_back(read_fault(table, {*plan.links, Style::events, nullptr, true}));
  }
}

}  // namespace locus::maelstrom
