#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "locus/actors/core/event.hpp"

namespace caf {
class actor_system;
}

namespace locus {

/// A CAF actor for each of a range of vertices. They run in *waves*: one thread fills their
/// mailboxes, and then any threads resume those that this has woken, each once.
class ActorBlock {
 public:
  using Handler = std::function<void(Event&)>;

  ActorBlock(caf::actor_system& system, Vertex first, Vertex last);
  ActorBlock(const ActorBlock&) = delete;
  ActorBlock& operator=(const ActorBlock&) = delete;
  ~ActorBlock();

  /// All of the last wave must have been resumed.
  void begin_wave();
  /// Moves the events to their vertices' mailboxes.
  void deliver(std::span<Event> events);
  std::uint32_t woken_count() const;
  /// The actor that was woken in this place passes its mail to the handler, which must not throw.
  void resume(std::uint32_t place, const Handler& handler);

 private:
  class Members;
  std::unique_ptr<Members> members_;
};

}  // namespace locus
