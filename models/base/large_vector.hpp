#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace locus {

/// Aligns to cache lines, and asks for huge pages where an array fills some: walking a large array
/// with gaps otherwise spends much of its time on translating addresses.
template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}
  bool operator==(const LargeAllocator&) const = default;

  T* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    void* memory = ::operator new(bytes, alignment(bytes));
    if (bytes >= huge_page) madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t count) {
    ::operator delete(memory, alignment(count * sizeof(T)));
  }

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20U;
  static std::align_val_t alignment(std::size_t bytes) {
    return std::align_val_t{bytes >= huge_page ? huge_page : 64};
  }
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

/// Starts loading `count` > 0 items into the cache.
template <class T>
[[gnu::always_inline]] inline void prefetch_items(const T* first, std::size_t count) {
  const auto* bytes = reinterpret_cast<const char*>(first);
  const std::size_t last = count * sizeof(T) - 1;
  for (std::size_t offset = 0; offset < last; offset += 64) __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + last);
}

}  // namespace locus
