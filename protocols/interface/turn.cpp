#include "locus/protocols/interface/turn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "locus/protocols/interface/local.hpp"
#include "locus/protocols/interface/many_timers.hpp"

namespace locus {

const char* name_of(Stimulus::Kind kind) {
  constexpr std::array names{"start",   "message",   "timer",   "recovery", "receive",
                             "link_up", "link_down", "corrupt", "noise"};
  return names.at(static_cast<std::size_t>(kind));
}

void Turn::send_to(std::uint64_t id, Message message) {
  if (extras_ == nullptr || extras_->reach == nullptr) {
    throw std::logic_error("send_to needs --reach all; without it a vertex sends on its ports");
  }
  const std::optional<Vertex> vertex = extras_->reach->vertex_with(id);
  if (!vertex) throw std::out_of_range(fmt::format("sent to {}, which is no vertex's id", id));
  if (message) extras_->sent.push_back({id, std::move(message), *vertex});
}

std::uint64_t Turn::invoke(std::string name, std::vector<Output> arguments) {
  // Each turn has numbers of its own, and all stay below 2^53.
  std::uint64_t number = std::uint64_t{step_} << 21U;
  for (const OperationEvent& earlier : std::views::reverse(marks_->operations)) {
    if (earlier.vertex != index() || earlier.turn != step_) break;
    if (earlier.result) continue;
    number = earlier.number + 1;
    break;
  }
  invoke_as(number, std::move(name), std::move(arguments));
  return number;
}

void Turn::invoke_as(std::uint64_t operation, std::string name, std::vector<Output> arguments) {
  marks_->operations.push_back({index(), step_, operation, std::move(name), std::move(arguments)});
}

void Turn::respond(std::uint64_t operation, Output result) {
  marks_->operations.push_back({index(), step_, operation, {}, {}, std::move(result)});
}

void Turn::busy(Duration length) {
  constexpr Duration year = std::chrono::years(1);
  if (length < Duration::zero() || length > year) {
    throw std::out_of_range("a vertex can be busy for between 0 and a year");
  }
  // An engine without time never takes it.
  marks_->busy = std::min(Duration(marks_->busy) + length, year).count();
}

bool Round::noise() const {
  return extras() != nullptr &&
         std::ranges::count(extras()->notices, Stimulus::Kind::noise, &Stimulus::kind) > 0;
}

void Turn::refuse_port(Port port) const {
  if (port < degree_) {
    throw std::logic_error(fmt::format("sent twice on port {} in one round", port));
  }
  throw std::out_of_range(
      fmt::format("sent on port {}, which leads to no neighbour: its degree is {}", port, degree_));
}

void Reaction::send(Port port, Message message) {
  if (port >= degree()) refuse_port(port);
  if (sent_.empty()) sent_.reserve(4);
  if (message) sent_.push_back({port, std::move(message)});
}

void Reaction::broadcast(const Message& message) {
  for (Port port = 0; port < degree(); ++port) send(port, message);
}

void Reaction::set_timer(Duration delay, Message value) {
  if (delay < Duration::zero() || delay > std::chrono::years(1)) {
    throw std::out_of_range("a timer's delay must be between 0 and a year");
  }
  timers_.push_back({delay, std::move(value)});
}

void Reaction::cancel_timer(const Message& value) {
  if (timers_.size() > few_timers) {
    timers_.push_back({cancelling_delay, value});
  } else {
    std::erase_if(timers_, [&](const Timer& timer) { return timer.value == value; });
  }
  cancelled_.push_back(value);
}

}  // namespace locus
