#pragma once

#include <cstddef>
#include <functional>

namespace locus {

/// The number of cores that this process may use.
unsigned available_threads();

/// Calls `work(0)` … `work(count - 1)` on up to `threads` threads, the caller's among them.
/// If any throws, the rest are skipped and the exception of the lowest index is rethrown.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work);

}  // namespace locus
