#include "locus/protocols/interface/turn.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace locus {

void Turn::refuse_port(Port port) const {
  if (port < degree_) {
    throw std::logic_error(fmt::format("sent twice on port {} in one round", port));
  }
  throw std::out_of_range(
      fmt::format("sent on port {}, which leads to no neighbour: its degree is {}", port, degree_));
}

void Reaction::send(Port port, Message message) {
  if (port >= degree()) refuse_port(port);
  if (message) sent_.push_back({port, std::move(message)});
}

void Reaction::broadcast(const Message& message) {
  for (Port port = 0; port < degree(); ++port) send(port, message);
}

void Reaction::set_timer(Duration delay, std::uint32_t id) {
  if (delay < Duration::zero() || delay > std::chrono::years(1)) {
    throw std::out_of_range("a timer's delay must be between 0 and a year");
  }
  timers_.push_back({delay, id});
}

}  // namespace locus
