#include "locus/harness/inference/sampling/advice.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "locus/models/gibbs/ferromagnet.hpp"
#include "locus/models/gibbs/monomer_dimer.hpp"

namespace locus {

std::string nearest_proved_model(const Instance& instance) {
  const ModelParameters& parameters = instance.parameters;
  const double degree = std::max<Port>(instance.graph.max_degree(), 2);
  // The influence that each neighbour may have, with room for rounding to two digits.
  const double influence = 0.9 / degree;
  const auto odds = [](double probability) { return probability / (1 - probability); };
  const double beta = std::copysign(std::atanh(influence), parameters.beta);
  switch (parameters.family) {
    case Family::coloring:
      return fmt::format("coloring:q={}", 2 * degree + 1);
    case Family::hardcore:
      return fmt::format("hardcore:lambda={:.2g}", odds(influence));
    case Family::vertex_cover:
      return fmt::format("vertex-cover:lambda={}", std::ceil(1 / odds(influence)));
    case Family::dominating_set:
      return fmt::format("dominating-set:lambda={}", std::ceil(1 / odds(influence / degree)));
    case Family::matching:
      return fmt::format("matching:lambda={:.2g}", odds(0.9 / (2 * degree - 2)));
    case Family::ising:
      return fmt::format("ising:beta={:.2g}", beta);
    case Family::potts:
      return fmt::format("potts:q={},beta={:.2g}", parameters.q, 2 * beta);
    default:
      return "";
  }
}

std::string unproved_way(const Instance& instance, bool must_be_distributed) {
  if (as_ferromagnet(instance.model).obstacle.empty()) {
    return "--protocol swendsen-wang --iterations T";
  }
  if (!must_be_distributed && as_monomer_dimer(instance.model)) {
    return "--protocol jerrum-sinclair --iterations T";
  }
  return "--iterations T";
}

}  // namespace locus
