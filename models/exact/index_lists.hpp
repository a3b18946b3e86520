#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace locus {

/// Many short lists of indices in one array, added one after another.
class IndexLists {
 public:
  std::uint32_t size() const { return static_cast<std::uint32_t>(first_.size() - 1); }
  std::span<const std::uint32_t> operator[](std::size_t list) const {
    return {items_.data() + first_[list], first_[list + 1] - first_[list]};
  }
  void append(std::span<const std::uint32_t> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    first_.push_back(items_.size());
  }
  std::size_t item_count() const { return items_.size(); }

 private:
  std::vector<std::size_t> first_{0};
  std::vector<std::uint32_t> items_;
};

}  // namespace locus
