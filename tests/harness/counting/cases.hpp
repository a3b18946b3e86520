#pragma once

#include <string>
#include <vector>

#include "locus/models/exact/elimination.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "locus/models/graph/generators.hpp"

namespace locus::test {

inline Instance instance_for(const std::string& graph, const std::string& model,
                             const std::vector<std::string>& pins = {}) {
  return named_instance(generate_graph(graph), model, pins);
}

inline double true_log_z(const Model& model) {
  return Elimination(model).log_z();
}

inline std::vector<Instance> five_families() {
  return {instance_for("grid:3x3", "independent-set"), instance_for("cycle:6", "matching"),
          instance_for("petersen", "coloring:q=8"), instance_for("torus:3x3", "ising:beta=0.2"),
          instance_for("grid:2x4", "potts:q=3,beta=0.5")};
}

/// Uneven domains, asymmetric tables, a wide factor, zeros and a constant.
inline Instance rough_factor_graph() {
  ModelBuilder builder({2, 3, 2, 4});
  builder.add_weights({}, {5});
  builder.add_weights({1}, {1, 0, 3});
  builder.add_weights({0, 1}, {4, 1, 0, 2, 3, 0.5});
  builder.add_weights({3, 2}, {1, 2, 0, 3, 7, 1, 0.25, 0});
  builder.add_weights({0, 2, 1}, {1, 2, 3, 0, 5, 6, 7, 8, 0.1, 1, 2, 3});
  return instance_of(std::move(builder).build());
}

/// Those whose paths have something that the five lack.
inline std::vector<Instance> odd_cases() {
  return {rough_factor_graph(),
          instance_for("grid:3x3", "hardcore:lambda=2.5", {"4=1"}),
          instance_for("cycle:7", "vertex-cover:lambda=0.5"),
          instance_for("petersen", "dominating-set", {"0=0"}),
          instance_for("cycle:7", "maximal-independent-set"),
          instance_for("grid:2x3", "perfect-matching"),
          instance_for("cycle:5", "ising:beta=-0.6,field=0.3"),
          instance_for("cycle:5", "coloring:q=3", {"0=1"}),
          instance_for("path:3", "potts:q=300,beta=3")};
}

}  // namespace locus::test
