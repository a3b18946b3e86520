#pragma once

#include <cstdint>
#include <functional>

namespace locus {

/// Keeps a thread for each of so many shards. The function that it returns has each one do its
/// `work`, waits for all, and rethrows the first one's failure. It is null in a build without
/// threads.
std::function<void()> on_shard_threads(std::uint32_t count,
                                       const std::function<void(std::uint32_t)>& work);

}  // namespace locus
