#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "locus/actors/core/run.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus {

/// Joins a run's invocations and responses into its history. Any thread may add to it.
class OperationLog {
 public:
  /// Each vertex's events come in their order. A response gets its operation's name and arguments
  /// if it `is_traced`, and is left out of the history unless it `is_believed`.
  /// Throws ProtocolFailure.
  void add(OperationEvent& event, Moment moment, bool is_traced = false, bool is_believed = true,
           Time overtime = 0);
  void clear() {
    operations_.clear();
    clients_.clear();
  }
  /// In order of their starts.
  std::vector<Operation> history() &&;

  [[noreturn]] static void refuse_response(Vertex vertex);

 private:
  struct Client {
    std::uint64_t events = 0;
    /// By number, the places of those that have no response yet.
    std::map<std::uint64_t, std::size_t> open;
  };

  std::mutex mutex_;
  std::vector<Operation> operations_;
  std::map<Vertex, Client> clients_;
};

/// As in "read() → 1, from 2ms to 6ms".
std::string operation_in_words(const Operation& operation, bool in_rounds);

}  // namespace locus
