#pragma once

#include <span>
#include <string>

#include "locus/models/base/monitor.hpp"
#include "locus/protocols/annealing/batch.hpp"
#include "locus/protocols/annealing/path.hpp"
#include "locus/protocols/samplers/core/guarantee.hpp"

namespace locus {

/// How the starts at the target are drawn.
struct TargetSampler {
  std::string name;
  Guarantee guarantee;
  bool is_distributed = true;
};

/// What does the sampling for an estimator, on whatever engine or machines.
class RunSource {
 public:
  virtual ~RunSource() = default;

  virtual const Model& target() const = 0;
  virtual const AnnealingPath& path() const = 0;

  /// Those of each batch, in order. They depend on the seed and the batch alone.
  virtual std::vector<Measurements> run(std::span<const RunBatch> batches, Monitor& monitor) = 0;
  /// Throws a Refusal if nothing is guaranteed.
  virtual TargetSampler target_sampler(Monitor& monitor) const = 0;
  /// The likely state whose values RunBatch::pinned fixes.
  virtual const State& reference(Monitor& monitor) const = 0;
  /// About how long so many scans take.
  virtual double seconds_for(double scans) const = 0;
  /// The same for samples of the target, which must have a sampler. It may time a few.
  virtual double seconds_for_starts(double starts, Monitor& monitor) const = 0;
};

}  // namespace locus
