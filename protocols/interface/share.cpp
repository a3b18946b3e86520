#include "locus/protocols/interface/share.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"

namespace locus {

Share Local::share() const {
  if (problem().shares == nullptr) {
    throw InputError("this protocol needs a model: run it with `locus sample` or `locus verify`");
  }
  return problem().shares->of(setup_, vertex_);
}

std::vector<double> Share::conditional(std::span<const Value> neighbours) const {
  // Logarithms, since a product over many factors may underflow.
  std::vector<double> weights(values());
  for (Value own = 0; own < values(); ++own) {
    weights[own] = unary->log_weight(own);
    for (const Term& term : factors) {
      weights[own] += term.table->log_weight(term.table->entry_at([&](std::uint32_t position) {
        const Port port = term.scope[position];
        if (port == self) return own;
        if (port >= neighbours.size() || neighbours[port] >= term.table->domain(position)) {
          throw std::out_of_range(fmt::format("no value of the model is given for port {}", port));
        }
        return neighbours[port];
      }));
    }
  }
  const double largest = std::ranges::max(weights);
  for (double& weight : weights) weight = largest == log_zero ? 0 : std::exp(weight - largest);
  return weights;
}

}  // namespace locus
