#include "locus/models/gibbs/instance.hpp"

namespace locus {

std::string Instance::variable_name(Variable v) const {
  if (variables_are_edges()) {
    return graph.name(variable_edges[v].from) + "-" + graph.name(variable_edges[v].to);
  }
  return graph.name(v);
}

std::vector<std::string> Instance::variable_names() const {
  std::vector<std::string> names;
  names.reserve(model.variable_count());
  for (Variable v = 0; v < model.variable_count(); ++v) names.push_back(variable_name(v));
  return names;
}

Instance instance_of(Model model, std::string description) {
  Instance instance;
  instance.graph = dependency_graph(model);
  instance.model = std::move(model);
  instance.description = std::move(description);
  return instance;
}

}  // namespace locus
