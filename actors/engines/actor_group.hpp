#pragma once

#include <functional>
#include <memory>

#include "locus/actors/core/event.hpp"

namespace caf {
class actor_system;
}

namespace locus {

/// Tells a shard of a run to go to work.
struct ShardOrder {
  std::uint32_t shard = 0;
};

/// CAF actors on CAF's thread pool, numbered from 0, each of which passes its mail to a handler.
/// The mail is an Event or a ShardOrder. Destroy the group only once all of it has been handled.
template <class Mail>
class ActorGroup {
 public:
  /// It must not throw. For one actor it is never called twice at once.
  using Handler = std::function<void(Mail&)>;

  ActorGroup(unsigned threads, std::uint32_t count, Handler handler);
  ActorGroup(const ActorGroup&) = delete;
  ActorGroup& operator=(const ActorGroup&) = delete;
  ~ActorGroup();

  /// Any thread may call it.
  void send(std::uint32_t index, Mail&& mail) const;
  /// For more actors, which must be gone before the group.
  caf::actor_system& system() const;

 private:
  struct Members;
  std::unique_ptr<Members> members_;
};

}  // namespace locus
