#include "locus/models/exact/clique_walk.hpp"

#include <algorithm>

namespace locus {

void CliqueWalk::start(const EliminationPlan& plan, Step step) {
  const auto separator = plan.ordering.separators[step];
  const auto inputs = plan.inputs[step];
  domains_.assign(1, plan.domain(step));
  for (const Step later : separator) domains_.push_back(plan.domain(later));

  const std::size_t largest_block = std::min<std::size_t>(1024, (1U << 20U) / (inputs.size() + 1));
  block_size_ = domains_[0];
  for (first_outer_ = 1; first_outer_ < domains_.size(); ++first_outer_) {
    if (block_size_ * domains_[first_outer_] > largest_block) break;
    block_size_ *= domains_[first_outer_];
  }
  block_count_ = plan.message_size(step) * domains_[0] / block_size_;

  strides_.assign(inputs.size() * domains_.size(), 0);
  offsets_.resize(inputs.size() * block_size_);
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    std::size_t* strides = &strides_[input * domains_.size()];
    plan.for_each_axis(inputs[input], [&](Step axis, std::size_t stride) {
      strides[std::ranges::upper_bound(separator, axis) - separator.begin()] = stride;
    });
    std::size_t* offsets = &offsets_[input * block_size_];
    offsets[0] = 0;
    for (std::size_t axis = 0, filled = 1; axis < first_outer_; filled *= domains_[axis++]) {
      for (std::size_t i = filled; i < filled * domains_[axis]; ++i) {
        offsets[i] = offsets[i - filled] + strides[axis];
      }
    }
  }
}

std::size_t CliqueWalk::base(std::size_t input, std::size_t block) const {
  std::size_t entry = 0;
  for (std::size_t axis = first_outer_; block > 0; block /= domains_[axis++]) {
    entry += block % domains_[axis] * strides_[input * domains_.size() + axis];
  }
  return entry;
}

}  // namespace locus
