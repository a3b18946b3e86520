#include "locus/actors/core/run.hpp"

#include <algorithm>

namespace locus {

const char* name_of(Engine engine) {
  constexpr std::array names{"actors", "simulated", "lockstep"};
  return names.at(static_cast<std::size_t>(engine));
}

const char* name_of(RunStatus status) {
  constexpr std::array names{"complete",      "blocked",  "round-limit", "protocol-error",
                             "message-limit", "violated", "out-of-time"};
  return names.at(static_cast<std::size_t>(status));
}

Traffic& Traffic::operator+=(const Traffic& more) {
  for (const auto count :
       {&Traffic::protocol_messages, &Traffic::protocol_bits, &Traffic::control_messages,
        &Traffic::link_acknowledgements, &Traffic::control_bits, &Traffic::retransmitted,
        &Traffic::corrupted, &Traffic::overflowed, &Traffic::sent, &Traffic::duplicated,
        &Traffic::delivered, &Traffic::dropped, &Traffic::in_flight}) {
    this->*count += more.*count;
  }
  largest_message = std::max(largest_message, more.largest_message);
  return *this;
}

RunCost& RunCost::operator+=(const RunCost& more) {
  rounds = std::max(rounds, more.rounds);
  traffic += more.traffic;
  virtual_time = std::max(virtual_time, more.virtual_time);
  for (std::size_t kind = 0; kind < mark_kinds; ++kind) marks[kind] += more.marks[kind];
  return *this;
}

}  // namespace locus
