#include "locus/actors/engines/shard_threads.hpp"

#include <condition_variable>
#include <mutex>

#include "locus/actors/engines/actor_group.hpp"

namespace locus {
namespace {

class ShardThreads {
 public:
  ShardThreads(std::uint32_t count, std::function<void(std::uint32_t)> work)
      : work_(std::move(work)),
        errors_(count),
        actors_(count, count, [this](ShardOrder& order) { obey(order.shard); }) {}

  void run() {
    std::unique_lock lock(mutex_);
    busy_ = errors_.size();
    for (std::uint32_t i = 0; i < errors_.size(); ++i) actors_.send(i, {i});
    idle_.wait(lock, [&] { return busy_ == 0; });
    for (const std::exception_ptr& error : errors_) {
      if (error) std::rethrow_exception(error);
    }
  }

 private:
  void obey(std::uint32_t shard) {
    try {
      work_(shard);
    } catch (...) {
      errors_[shard] = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (--busy_ == 0) idle_.notify_one();
  }

  std::function<void(std::uint32_t)> work_;
  std::vector<std::exception_ptr> errors_;
  std::mutex mutex_;
  std::condition_variable idle_;
  std::size_t busy_ = 0;
  ActorGroup<ShardOrder> actors_;
};

}  // namespace

std::function<void()> on_shard_threads(std::uint32_t count,
                                       const std::function<void(std::uint32_t)>& work) {
  return std::bind_front(&ShardThreads::run, std::make_shared<ShardThreads>(count, work));
}

}  // namespace locus
