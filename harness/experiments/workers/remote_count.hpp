#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/experiments/workers/pool.hpp"
#include "locus/harness/inference/counting/annealer.hpp"

namespace locus {

/// A worker's own copy of what a client counts, set up from the same options.
class CountJob {
 public:
  CountJob(Instance instance, const CountOptions& options, Monitor& monitor);

  /// For an order of annealing, after its first word.
  std::string answer(Unpacker& in, Monitor& monitor) const;

 private:
  Instance instance_;
  std::optional<Annealer> annealer_;
};

}  // namespace locus
