#pragma once

#include <string>
#include <vector>

#include "locus/actors/core/load.hpp"
#include "locus/actors/core/time.hpp"
#include "locus/actors/core/trace.hpp"
#include "locus/models/histories/verdict.hpp"

namespace locus::maelstrom {

/// An operation as people are shown it. Its texts are shortened.
struct Operation {
  histories::Call call;
  std::uint32_t client = 0;
  std::string type;
  std::string request;
  /// Or why there was none.
  std::string reply;
  /// Its node was up.
  bool was_sent = true;
  /// It succeeded, or the node said what the key holds.
  bool is_answered = false;
};

struct MessageCounts {
  /// From or to a client.
  std::uint64_t clients = 0;
  /// Among nodes and services.
  std::uint64_t servers = 0;
  std::uint64_t dropped = 0;
  std::uint64_t duplicated = 0;
  /// Dropped because too much was waiting.
  std::uint64_t overflowed = 0;
};

/// What happened in a test, so far.
struct Record {
  /// By id.
  std::vector<Operation> operations;
  MessageCounts messages;
  Load load;
  /// How many of the dropped messages found an uplink, a link or a downlink full.
  std::uint64_t queue_drops = 0;
  std::vector<std::string> notes;
  /// Why the final reads are not complete, if they are not.
  std::string doubt;
  Time end = 0;

  /// The first events, for a page. Nodes are numbered first, then clients, then services.
  std::vector<TraceEvent> events;
  std::size_t most_events = 0;

  bool wants_events() const { return events.size() < most_events; }
};

const char* name_of(histories::Outcome outcome);

}  // namespace locus::maelstrom
