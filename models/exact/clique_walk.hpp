#pragma once

#include <span>
#include <vector>

#include "locus/models/exact/elimination_plan.hpp"

namespace locus {

/// Finds each input's entry for every assignment of a step's variable (fastest) and separator.
/// The assignments come in equal blocks that fit the cache: an entry is a block's base plus an
/// offset that is the same in every block.
class CliqueWalk {
 public:
  void start(const EliminationPlan& plan, Step step);

  std::size_t block_size() const { return block_size_; }
  std::size_t block_count() const { return block_count_; }
  /// `input` is a place in the step's list of inputs.
  std::size_t base(std::size_t input, std::size_t block) const;
  const std::size_t* offsets(std::size_t input) const { return &offsets_[input * block_size_]; }

 private:
  std::vector<Value> domains_;
  /// The axes before this one vary within a block.
  std::size_t first_outer_ = 0;
  std::size_t block_size_ = 0;
  std::size_t block_count_ = 0;
  /// By input, then axis.
  std::vector<std::size_t> strides_;
  std::vector<std::size_t> offsets_;
};

}  // namespace locus
