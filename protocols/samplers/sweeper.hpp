#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "locus/models/gibbs/model.hpp"

namespace locus {

struct ColorClasses;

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

  /// A sweep takes at most so many rounds on the graph.
  std::uint32_t class_count() const;

 private:
  const Graph* graph_;
  std::shared_ptr<const ColorClasses> classes_;
};

}  // namespace locus
