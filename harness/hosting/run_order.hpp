#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "locus/actors/core/run.hpp"
#include "locus/actors/core/trace.hpp"
#include "locus/actors/core/turn_record.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/harness/hosting/user_code.hpp"
#include "locus/models/base/error.hpp"

namespace locus {

/// All that a Python child needs to carry out a run by itself. Pointers stay behind.
struct RunOrder {
  /// A protocol or a checker, and what it has answered to hello.
  struct Code {
    std::string name;
    std::string module;
    std::optional<Falls> falls;
    std::vector<std::string> roles;
    std::string hello;
  };

  Vertex vertex_count = 0;
  std::vector<Edge> edges;
  /// Only those that make the names.
  GraphLabels labels;
  Problem problem;
  /// By vertex, for a sampler.
  std::optional<std::vector<std::string>> shares;
  NetworkOptions network;
  RunOptions options;
  Code protocol;
  /// Only one that watches the run.
  std::optional<Code> checker;
  /// Whether that runs in the protocol's interpreter, as python/locus/guests.py allows some to.
  bool has_guest = false;
  /// What to say if a turn takes too long.
  std::string silence;
  bool wants_history = false;
  bool wants_trace = false;
  std::optional<std::uint64_t> log_capacity;
};

struct RunAnswer {
  RunResult result;
  std::vector<Operation> history;
  TurnLog log;
  /// In the place of a result: the Error that was thrown.
  std::optional<std::pair<ExitStatus, std::string>> error;
  /// Memory or a package was lacking, perhaps only since so much is in one process.
  bool has_machine_failed = false;
  /// The code has failed, and the child must serve no other run.
  bool is_spent = false;
};

// Both sides are of one build, so this format is free to change.
std::string to_bytes(const RunOrder& order);
std::string to_bytes(const RunAnswer& answer);
std::string to_bytes(const TraceEvent& event);
RunOrder order_from(std::string_view bytes);
RunAnswer answer_from(std::string_view bytes);
/// The bytes are those of several events. Each is valid during its call.
void events_from(std::string_view bytes, const std::function<void(const TraceEvent&)>& take);

}  // namespace locus
