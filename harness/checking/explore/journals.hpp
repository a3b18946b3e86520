#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "locus/harness/checking/explore/word_table.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus::exploring {

/// Numbers the lists of invocations and responses that single vertices have made. 0 is the empty
/// one.
class Journals {
 public:
  /// Throws ProtocolFailure for a response to no open operation.
  Word extend(Word journal, const OperationEvent& event);
  /// Those that `journal` has after `earlier`, in order.
  std::vector<OperationEvent> news(Word earlier, Word journal) const;

  bool has_responses() const { return has_responses_; }
  std::uint64_t bytes() const { return bytes_; }
  /// Equal for equal events.
  static std::string key_of(const OperationEvent& event);

 private:
  struct Entry {
    Word before = 0;
    OperationEvent event;
  };

  std::vector<Entry> entries_{1};
  std::map<std::pair<Word, std::string>, Word> numbers_;
  bool has_responses_ = false;
  std::uint64_t bytes_ = 0;
};

/// Holds a history to `judge` as an invariant, so that its order is part of what a checker
/// remembers. `shown` has each vertex's journal whenever it is given a scene; what is new in one
/// scene counts as simultaneous.
std::shared_ptr<const Checker> history_checker(const MayJudgeOperations& judge,
                                               const Journals& journals,
                                               const std::vector<Word>& shown);

}  // namespace locus::exploring
