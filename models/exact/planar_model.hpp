#pragma once

#include <cstdint>
#include <vector>

#include "locus/models/exact/dimers.hpp"
#include "locus/models/exact/exact_count.hpp"
#include "locus/models/gibbs/instance.hpp"

namespace locus {

/// A model whose states are the perfect matchings of a planar graph: `perfect-matching` itself, or
/// an Ising model. The instance must outlive it. Any number of threads may share one.
class PlanarModel {
 public:
  /// Throws a Refusal that gives just the obstacle.
  PlanarModel(const Instance& instance, const EliminationOptions& options);

  /// Whether it is such a model, and not vast.
  static bool takes(const Instance& instance);

  /// These three throw a Refusal if rounding calls for longer numbers than fit the options.
  double log_z(Monitor& monitor = no_monitor()) const;
  ExactCount count(Monitor& monitor = no_monitor()) const;
  /// Z must be positive. It depends on the model, `seed` and `index` alone.
  State sample(std::uint64_t seed, std::uint32_t index, Monitor& monitor = no_monitor()) const;

 private:
  void link_matchings();
  void link_spins();
  State spins_of(const std::vector<bool>& is_in, std::uint64_t seed, std::uint32_t index) const;

  const Instance& instance_;
  EliminationOptions options_;
  /// The graph that must be planar: what pins leave of the matchings', or that of the spins.
  Graph base_;
  PlanarDimers dimers_;
  /// ln Z less that of the dimers.
  double log_factor_ = 0;
  /// For matchings, the variable of each edge of the dimers.
  std::vector<Variable> variables_;
  /// For spins, by edge of `base_`: the edge of the dimers that is in when its ends agree.
  std::vector<std::uint32_t> crossings_;
};

}  // namespace locus
