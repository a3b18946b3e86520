#pragma once

#include <functional>
#include <optional>
#include <string>

#include "locus/actors/faults/fault.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// What a fault is read for.
struct FaultTarget {
  const Graph& graph;
  Style style = Style::rounds;
  /// Null where a sampler has yet to be chosen.
  const Protocol* protocol = nullptr;
  bool reach_all = false;
  /// Turns JSON text into one of the protocol's messages. Not set for a sampler.
  std::function<Message(const std::string&)> encode = {};
};

/// A message that a table spells out.
std::optional<Message> read_message(Settings& table, const char* key, const FaultTarget& target);

/// A fault's `where`: it strikes those whose output has certain items at that moment.
struct Where {
  /// The key that it stands in for.
  std::string key;
  /// A JSON object.
  std::string items;
};

/// From a [[fault]] table. A `where` is refused unless there is a place to put it. The fault then
/// names vertex 0 for the time being.
Fault read_fault(Settings& table, const FaultTarget& target, std::optional<Where>* where = nullptr);

}  // namespace locus
