#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "locus/protocols/samplers/arrays/kernels.hpp"
#include "locus/protocols/samplers/chain.hpp"

namespace locus {

/// Sweeps of `chromatic` from given states, under weights that may change from call to call, as
/// annealing needs. Any number of threads may share one.
class Sweeper {
 public:
  /// `graph` has a vertex for each variable, and joins at least those that share a factor.
  /// It must outlive the sweeper.
  explicit Sweeper(const Graph& graph);

  /// Sweeps each state `sweeps` times. State i draws from sample `first_sample` + i of the seed, at
  /// the steps from `first_step` on; never use a step of a sample twice. It is fastest for 64
  /// states at a time, with `first_sample` a multiple of 4.
  void sweep(const Model& model, std::span<State> states, std::uint64_t seed,
             std::uint32_t first_sample, std::uint32_t first_step, std::uint32_t sweeps = 1) const;

  /// The same for step 0 of samples 0 … count − 1, whose states stay in their lanes between calls.
  /// `values` has the lanes of each variable.
  void sweep_lanes(const Model& model, std::vector<ValueLanes>& values, std::uint32_t count,
                   std::uint64_t seed) const;
  static bool has_lanes(const Model& model) { return model.largest_domain() <= max_lane_domain; }

  /// One such sweep as a chain, for its vertex form. The model must outlive it.
  Chain chain(const Model& model) const;

  /// A sweep takes at most so many rounds on the graph.
  std::uint32_t class_count() const;

 private:
  const Graph* graph_;
  std::shared_ptr<const ColorClasses> classes_;
};

}  // namespace locus
