#pragma once

#include "locus/models/histories/verdict.hpp"

namespace locus::histories {

/// What clients did with one append-only log. Its offsets may have gaps.
struct LogHistory {
  struct Send {
    Call call;
    std::uint32_t client = 0;
    /// No two sends have the same.
    std::int64_t message = 0;
    /// If it succeeded.
    std::int64_t offset = 0;
  };
  struct Entry {
    std::int64_t offset = 0;
    std::int64_t message = 0;
  };
  struct Poll {
    Call call;
    std::int64_t from = 0;
    std::vector<Entry> entries;
  };
  struct Mark {
    Call call;
    std::int64_t offset = 0;
  };

  /// Each client's are in order.
  std::vector<Send> sends;
  std::vector<Poll> polls;
  std::vector<Mark> commits;
  /// What clients were told is committed.
  std::vector<Mark> listings;
  /// In the end, clients polled it for as long as more might come.
  bool was_drained = false;
};

/// Messages and offsets must match one to one, a client's sends must get rising offsets, and a poll
/// must return consecutive messages from where it asks. It may return few, or none, but once
/// the log was drained, each acknowledged message must have been in some poll.
Verdict check_log(const LogHistory& log);

}  // namespace locus::histories
