#include "locus/harness/inputs/problem.hpp"
#include "locus/actors/core/run.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "locus/harness/inputs/change_settings.hpp"
#include "locus/harness/inputs/input_pairs.hpp"
#include "locus/harness/inputs/port_settings.hpp"
#include "locus/harness/inputs/vertex_inputs.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/limits.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus {
namespace {

std::vector<double> weights_from(const Graph& graph, const std::string& attribute) {
  const auto found = graph.edge_attributes().find(attribute);
  if (found == graph.edge_attributes().end()) {
    std::vector<std::string> choices{"random"};
    for (const auto& [name, values] : graph.edge_attributes()) choices.push_back(printable(name));
    throw InputError("the edges have no numeric attribute {}; the choices are {}",
                     in_quotes(attribute), join(choices, ", "));
  }
  const std::vector<double>& weights = found->second;
  const auto missing = std::ranges::find_if(weights, [](double w) { return !std::isfinite(w); });
  if (missing != weights.end()) {
    const Edge edge = graph.edges()[missing - weights.begin()];
    throw InputError("the edge between {} and {} has no {}", printable(graph.name(edge.from)),
                     printable(graph.name(edge.to)), in_quotes(attribute));
  }
  return weights;
}

void read_addressing(Settings& settings, Problem& problem) {
  if (settings.choice("orient", {"ring"})) {
    if (asks_for_changes(settings)) settings.fail("orient", "a network that changes is no ring");
    problem.next_ports = *settings.read(
        "orient", [&](const std::string&) { return ring_orientation(*problem.graph); });
  }
  problem.reach_all = settings.choice("reach", {"neighbours", "all"}) == 1;
  if (problem.reach_all && problem.ids == Ids::none) {
    settings.fail("reach", "messages are addressed by identifier, and --ids is none");
  }
}

void read_knowledge(Settings& settings, Problem& problem) {
  const Graph& graph = *problem.graph;
  const auto bound = [&](const char* name, std::uint32_t truth, const char* what) {
    const std::optional<std::uint32_t> given = settings.count(name, 0, most_vertices);
    if (given && *given < truth)
      settings.fail(name, fmt::format("must be at least {}, {}", with_commas(truth), what));
    return given;
  };
  problem.vertex_bound = bound("vertex-bound", graph.vertex_count(), "the number of vertices");
  problem.degree_bound = bound("degree-bound", graph.max_degree(), "the largest degree");
  problem.tells_neighbour_ids =
      settings.choice("neighbour-ids", {"yes", "no", "true", "false"}).value_or(0) % 2 == 0;
  problem.roots = settings
                      .read("root",
                            [&](const std::string& name) {
                              if (const auto vertex = graph.find_vertex(name))
                                return choose_roots(graph, *vertex);
                              if (lower_case(trim(name)) == "none")
                                return std::vector<bool>(graph.vertex_count());
                              throw InputError("the graph has no vertex {}", in_quotes(name));
                            })
                      .value_or(std::vector<bool>());
  if (problem.roots.empty()) problem.roots = choose_roots(graph);
  if (Numbering ports = read_ports(settings, graph); !ports.empty())
    problem.number_ports(std::move(ports));
}

void read_params(Settings& settings, Problem& problem) {
  for (const std::string& param : settings.texts("param")) {
    const std::size_t equals = param.find('=');
    const std::string key(trim(std::string_view(param).substr(0, equals)));
    if (equals == std::string::npos || key.empty()) {
      settings.fail("param", fmt::format("{} is not KEY=VALUE", in_quotes(param)));
    }
    if (!problem.params.emplace(key, trim(std::string_view(param).substr(equals + 1))).second) {
      settings.fail("param", fmt::format("{} is given twice", in_quotes(key)));
    }
  }
}

void read_ids(Settings& settings, Problem& problem) {
  const std::string text = settings.text("ids").value_or("random");
  if (!to_number(trim(split(text, ',').at(0)))) {
    problem.ids =
        static_cast<Ids>(settings.choice("ids", {"random", "sequential", "none"}).value_or(0));
    return;
  }
  // Past this, a number does not survive JSON in every language.
  constexpr std::uint64_t bound = std::uint64_t{1} << 53;
  std::vector<std::uint64_t> ids;
  for (const std::string_view word : split(text, ',')) {
    if (ids.emplace_back(to_count(trim(word)).value_or(bound)) < bound) continue;
    settings.fail("ids", fmt::format("{} is not a whole number below 2^53", in_quotes(word)));
  }
  if (const Vertex vertices = problem.graph->vertex_count(); ids.size() != vertices) {
    settings.fail("ids", fmt::format("{} for {}", counted(ids.size(), "identifier"),
                                     counted(vertices, "vertex", "vertices")));
  }
  try {
    problem.list_ids(std::move(ids));
  } catch (const InputError& error) {
    settings.fail("ids", error.what());
  }
}

/// These win over the table of `--inputs`.
void read_single_inputs(Settings& settings, Problem& problem) {
  std::set<Vertex> given;
  for (const std::string& pair : settings.texts("input")) {
    const auto readings = split_input(pair, *problem.graph);
    if (readings.size() > 1) {
      settings.fail("input",
                    fmt::format("{} could be for vertex {} or {}; use a table of --inputs",
                                in_quotes(pair), in_quotes(problem.graph->name(readings[0].first)),
                                in_quotes(problem.graph->name(readings[1].first))));
    }
    if (readings.empty()) {
      settings.fail("input", fmt::format("{} is not VERTEX=VALUE for a vertex of the graph; "
                                         "--inputs reads a file",
                                         in_quotes(pair)));
    }
    const auto& [vertex, sign] = readings[0];
    if (!given.insert(vertex).second) {
      settings.fail(
          "input", fmt::format("vertex {} is given twice", in_quotes(problem.graph->name(vertex))));
    }
    problem.inputs.resize(problem.graph->vertex_count());
    problem.inputs[vertex] = trim(std::string_view(pair).substr(sign + 1));
  }
}

}  // namespace

std::vector<Port> ring_orientation(const Graph& graph) {
  constexpr Port unknown = 2;
  std::vector<Port> next(graph.vertex_count(), unknown);
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (graph.degree(v) == 2) continue;
    throw InputError("the graph is no ring: vertex {} has {}", in_quotes(graph.name(v)),
                     counted(graph.degree(v), "neighbour"));
  }
  for (Vertex first = 0; first < graph.vertex_count(); ++first) {
    Port port = 0;
    for (Vertex v = first; next[v] == unknown;) {
      next[v] = port;
      const Arc back = graph.reverse(graph.first_arc(v) + port);
      v = graph.tail(back);
      port = 1 - (back - graph.first_arc(v));
    }
  }
  return next;
}

std::vector<double> random_weights(const Graph& graph, std::uint64_t seed) {
  Random random(derive_seed(seed, "weight"));
  std::vector<double> weights(graph.edge_count());
  for (double& weight : weights) weight = random.uniform();
  return weights;
}

Problem read_problem(Settings& settings, const Graph& graph) {
  Problem problem{.graph = &graph};
  read_ids(settings, problem);
  problem.iterations = settings.count("iterations", 0, no_limit - 1);
  read_params(settings, problem);
  read_addressing(settings, problem);

  read_knowledge(settings, problem);

  if (const auto path = settings.text("inputs"))
    problem.inputs = read_inputs(*path, settings.environment.input, graph);
  read_single_inputs(settings, problem);
  if (settings.text("weight") == "random") {
    problem.weights = random_weights(graph, read_seed(settings));
  } else if (auto weights =
                 settings.read("weight", std::bind_front(weights_from, std::cref(graph)))) {
    problem.weights = std::move(*weights);
  }
  return problem;
}

}  // namespace locus
