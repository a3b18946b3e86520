#include "locus/actors/core/trace.hpp"

namespace locus {

const char* name_of(TraceEvent::Kind kind) {
  constexpr std::array names{"step",    "packet",    "crash",   "recovery", "stop",
                             "join",    "leave",     "amnesia", "corrupt",  "takeover",
                             "link-up", "link-down", "omit",    "overflow", "release"};
  return names.at(static_cast<std::size_t>(kind));
}

const char* name_of(TraceEvent::Fate fate) {
  constexpr std::array names{"delivered", "lost", "cut", "receiver-down"};
  return names.at(static_cast<std::size_t>(fate));
}

const char* name_of(Mark mark) {
  constexpr std::array names{"winner", "proposal", "accepted", "failed-check",
                             "undefined-conditional"};
  return names.at(static_cast<std::size_t>(mark));
}

}  // namespace locus
