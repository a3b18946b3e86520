#include "locus/models/histories/logs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace locus::histories {
namespace {

class LogChecker {
 public:
  explicit LogChecker(const LogHistory& log) : log_(log) {
    for (const LogHistory::Send& send : log.sends) send_of_[send.message] = &send;
  }

  Verdict run() {
    for (const LogHistory::Send& send : log_.sends) {
      if (send.call.outcome == Outcome::ok) learn({send.offset, send.message}, send.call.id);
    }
    for (const LogHistory::Poll& poll : log_.polls) {
      for (const LogHistory::Entry& entry : poll.entries) {
        if (was_sent(entry, poll.call)) learn(entry, poll.call.id);
        polled_.insert(entry.message);
      }
    }
    check_sends();
    for (const LogHistory::Poll& poll : log_.polls) check_order(poll);
    check_listings();
    if (log_.was_drained) check_losses();
    return std::move(verdict_);
  }

 private:
  /// An offset or a message, and the operation that told of it.
  struct Claim {
    std::int64_t value;
    std::size_t id;
  };

  void learn(LogHistory::Entry entry, std::size_t id) {
    const Claim there =
        message_at_.try_emplace(entry.offset, Claim{entry.message, id}).first->second;
    const Claim place =
        offset_of_.try_emplace(entry.message, Claim{entry.offset, id}).first->second;
    if (there.value != entry.message) {
      verdict_.add(
          {"inconsistent-offset",
           fmt::format("offset {} holds both {} and {}", entry.offset, there.value, entry.message),
           {there.id, id}});
    } else if (place.value != entry.offset) {
      verdict_.add({"duplicate",
                    fmt::format("message {} is at both offsets {} and {}", entry.message,
                                place.value, entry.offset),
                    {place.id, id}});
    }
  }

  bool was_sent(LogHistory::Entry entry, const Call& poll) {
    const auto found = send_of_.find(entry.message);
    std::vector<std::size_t> ids{poll.id};
    if (found != send_of_.end()) {
      const Call& send = found->second->call;
      if (send.outcome != Outcome::failed && send.start <= poll.end) return true;
      ids.insert(ids.begin(), send.id);
    }
    verdict_.add({"unexpected",
                  fmt::format("offset {} holds a message that had not been sent", entry.offset),
                  ids});
    return false;
  }

  /// A send whose outcome is unknown comes after the client's earlier ones, but at any time.
  void check_sends() {
    std::map<std::uint32_t, const LogHistory::Send*> latest;
    for (const LogHistory::Send& send : log_.sends) {
      const auto place = offset_of_.find(send.message);
      if (place == offset_of_.end()) continue;
      const LogHistory::Send*& before = latest[send.client];
      if (before != nullptr && before->offset > place->second.value) {
        verdict_.add({"nonmonotonic-send",
                      "a client's later message got a lower offset",
                      {before->call.id, send.call.id}});
      }
      if (send.call.outcome == Outcome::ok) before = &send;
    }
  }

  void check_losses() {
    for (const LogHistory::Send& send : log_.sends) {
      if (send.call.outcome != Outcome::ok || polled_.contains(send.message)) continue;
      verdict_.add(
          {"unseen",
           fmt::format("the message at offset {} was acknowledged, but is in no poll", send.offset),
           {send.call.id}});
    }
  }

  void check_order(const LogHistory::Poll& poll) {
    std::int64_t next = poll.from;
    for (const LogHistory::Entry& entry : poll.entries) {
      if (entry.offset < next) {
        return verdict_.add({"nonmonotonic-poll",
                             fmt::format("a poll goes back to offset {}, where {} or more is due",
                                         entry.offset, next),
                             {poll.call.id}});
      }
      const auto due = message_at_.lower_bound(next);
      if (due != message_at_.end() && due->first < entry.offset) {
        return verdict_.add(
            {"skip",
             fmt::format("a poll skips offset {}, which holds a message", due->first),
             {due->second.id, poll.call.id}});
      }
      next = entry.offset + 1;
    }
  }

  void check_listings() {
    std::vector<LogHistory::Mark> commits = log_.commits;
    std::erase_if(commits, [](const auto& it) { return it.call.outcome == Outcome::failed; });
    const auto start_of = [](const LogHistory::Mark& it) { return it.call.start; };
    std::ranges::sort(commits, {}, start_of);
    for (std::size_t i = 1; i < commits.size(); ++i) {
      commits[i].offset = std::max(commits[i].offset, commits[i - 1].offset);
    }
    for (const LogHistory::Mark& listing : log_.listings) {
      const auto later = std::ranges::upper_bound(commits, listing.call.end, {}, start_of);
      check_listing(listing, later == commits.begin()
                                 ? message_at_.begin()
                                 : message_at_.upper_bound(std::prev(later)->offset));
    }
  }

  /// A client that goes on from the listed offset must not miss the first uncommitted message.
  void check_listing(const LogHistory::Mark& listing,
                     std::map<std::int64_t, Claim>::const_iterator due) {
    if (due == message_at_.end() || listing.offset <= due->first) return;
    verdict_.add({"uncommitted",
                  fmt::format("offset {} is listed as committed, but nobody had committed even {}",
                              listing.offset, due->first),
                  {due->second.id, listing.call.id}});
  }

  const LogHistory& log_;
  std::map<std::int64_t, const LogHistory::Send*> send_of_;
  std::map<std::int64_t, Claim> message_at_;
  std::map<std::int64_t, Claim> offset_of_;
  std::unordered_set<std::int64_t> polled_;
  Verdict verdict_;
};

}  // namespace

Verdict check_log(const LogHistory& log) {
  return LogChecker(log).run();
}

}  // namespace locus::histories
