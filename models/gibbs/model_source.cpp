#include "locus/models/gibbs/model_source.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/models/gibbs/cnf.hpp"
#include "locus/models/gibbs/color_lists.hpp"
#include "locus/models/gibbs/pins.hpp"
#include "locus/models/gibbs/uai.hpp"

namespace locus {
namespace {

/// Evidence counts variables from 0, and a graph file may well number its vertices otherwise.
void reject_ambiguous(const std::vector<Observation>& evidence, const std::string& source,
                      const Instance& instance) {
  if (instance.variables_are_edges()) return;
  for (const Observation& observation : evidence) {
    const auto named = instance.graph.find_vertex(std::to_string(observation.variable));
    if (named && *named != observation.variable) {
      throw InputError(
          "{0}: variable {1}, counted from 0, is not the vertex named {1}; say which "
          "vertex is meant with --pin VERTEX=VALUE",
          source, observation.variable);
    }
  }
}

void finish(Instance& instance, ModelBuilder builder, const Conditions& conditions,
            Monitor& monitor) {
  if (!conditions.evidence.empty()) {
    const std::string source = source_name(conditions.evidence);
    const auto evidence =
        parse_evidence(conditions.input.read(conditions.evidence, monitor), source);
    reject_ambiguous(evidence, source, instance);
    apply_evidence(evidence, source, builder);
  }
  apply_pins(conditions.pins, instance, builder);
  if (const std::size_t fixed = builder.pin_count(); fixed > 0) {
    if (instance.is_spanning_tree()) throw InputError("spanning-tree takes no pins or evidence");
    instance.description += fmt::format(", with {} fixed", counted(fixed, "value"));
  }
  monitor.check();
  instance.model = std::move(builder).build();
}

void load_source(NamedModel& named, const Graph& graph, const InputSource& input,
                 Monitor& monitor) {
  if (named.parameters.family == Family::homomorphism) {
    named.target = load_graph(named.source, {.input = input}, monitor);
    named.parameters.q = named.target.vertex_count();
  } else if (named.parameters.family == Family::list_coloring) {
    named.lists =
        parse_color_lists(input.read(named.source, monitor), source_name(named.source), graph);
    named.parameters.q = 1;
    for (const std::vector<Value>& list : named.lists) {
      named.parameters.q = std::max(named.parameters.q, list.back() + 1);
    }
  }
}

}  // namespace

bool names_model_file(const std::string& text, const InputSource& input) {
  const std::string name = lower_case(trim(text.substr(0, text.find(':'))));
  if (std::ranges::count(model_names(), name) > 0) return false;
  return text == "-" || name.find_first_of("./") < name.find('=') || input.exists(text);
}

Instance load_uai_instance(const std::string& path, const Conditions& conditions,
                           Monitor& monitor) {
  const std::string source = source_name(path);
  const std::string text = conditions.input.read(path, monitor);
  const bool is_cnf = looks_like_cnf(text) || lower_case(path).ends_with("cnf");
  ModelBuilder builder = is_cnf ? parse_cnf(text, source, conditions.input.graph_limits, monitor)
                                : parse_uai(text, source, monitor);
  const auto instance_from = [&](ModelBuilder whole) {
    Instance instance = instance_of(
        std::move(whole).build(), (is_cnf ? "the solutions of " : "the factor graph in ") + source);
    if (is_cnf) {
      instance.graph =
          Graph(instance.graph.vertex_count(), instance.graph.edges(), {.first_number = 1});
    }
    return instance;
  };
  if (conditions.evidence.empty() && conditions.pins.empty()) {
    return instance_from(std::move(builder));
  }
  Instance instance = instance_from(builder);
  finish(instance, std::move(builder), conditions, monitor);
  return instance;
}

Instance load_instance(Graph graph, NamedModel named, const Conditions& conditions,
                       Monitor& monitor) {
  load_source(named, graph, conditions.input, monitor);
  Instance instance = bare_instance(std::move(graph), named);
  finish(instance, named_factors(instance.graph, named), conditions, monitor);
  return instance;
}

}  // namespace locus
