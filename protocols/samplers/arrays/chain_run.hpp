#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "locus/models/base/monitor.hpp"
#include "locus/protocols/interface/turn.hpp"
#include "locus/protocols/samplers/chain.hpp"

namespace locus {

/// Consecutive samples that are computed together.
struct Batch {
  std::uint64_t seed = 0;
  std::uint32_t first = 0;
  /// As batch_room gives it.
  std::uint32_t count = 1;
  unsigned threads = 1;
  /// Small graphs get fewer threads, since meeting after every phase would cost more.
  std::uint32_t min_values_per_thread = 1U << 15U;
};

/// A chain in arrays, with no messages. It goes through the states that the vertex form does.
class ChainRun {
 public:
  virtual ~ChainRun() = default;

  /// Runs the iterations from `first` up to `last`.
  virtual void advance(std::uint32_t first, std::uint32_t last, Monitor& monitor) = 0;
  /// In the batch's sample with this index.
  virtual Value value(std::uint32_t index, Variable v) const = 0;
  /// The batch's states, one after another.
  virtual void read(std::span<Value> states) const = 0;
  virtual void write(std::span<const Value> states) = 0;
  /// Of all the samples so far. Failed checks are not counted.
  virtual MarkCounts marks() const = 0;
};

inline bool has_array_form(const Chain& chain) {
  return chain.flaw != Flaw::no_third_filter;
}

/// How many of `wanted` samples from `first` on are best computed together.
std::uint32_t batch_room(const Chain& chain, std::uint32_t first, std::uint32_t wanted);

/// In its first state. The chain must outlive it.
std::unique_ptr<ChainRun> start_run(const Chain& chain, const Batch& batch);
/// start_run for the chains that move one variable at a time.
std::unique_ptr<ChainRun> start_serial_run(const Chain& chain, const Batch& batch);

/// What the vertex form of a sampler sends in one sample, on the graph of its LocalModel.
struct SampleCost {
  std::uint32_t rounds = 0;
  std::uint64_t messages = 0;
  std::uint64_t bits = 0;
  std::uint64_t largest_message = 0;

  void add(std::uint64_t count, std::uint64_t bits_each) {
    messages += count;
    bits += count * bits_each;
    if (count > 0 && bits_each > largest_message) largest_message = bits_each;
  }
};

/// For the round-style chains. Only that of sequential Glauber depends on the seed and the sample.
SampleCost cost_of(const Chain& chain, std::uint64_t seed, std::uint32_t sample, Monitor& monitor);

}  // namespace locus
