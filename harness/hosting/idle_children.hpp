#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "locus/harness/hosting/answers.hpp"
#include "locus/harness/hosting/conversation.hpp"

namespace locus {

/// Children that have served a run and can serve another, which spares starting one for each.
class IdleChildren {
 public:
  /// `role` is Conversation's.
  IdleChildren(UserCode code, const char* role) : code_(std::move(code)), role_(role) {}

  const UserCode& code() const { return code_; }

  /// Starts a child, keeps it, and returns its answer to hello.
  nlohmann::json greet_first() {
    Conversation& child = *idle_.emplace_back(std::make_unique<Conversation>(code_, role_));
    nlohmann::json answer = child.greet();
    hello_ = answer.dump();
    may_be_guest = answers::lists(answer, "handles", "guest");
    may_hold_engine = child.may_hold_engine();
    return answer;
  }
  const std::string& hello() const { return hello_; }

  std::unique_ptr<Conversation> borrow() {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      auto child = std::move(idle_.back());
      idle_.pop_back();
      return child;
    }
    auto child = std::make_unique<Conversation>(code_, role_);
    child->greet();
    return child;
  }

  /// One that has failed is ended instead.
  void give_back(std::unique_ptr<Conversation> child) {
    if (!child || !child->is_idle()) return;
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(child));
  }

  /// False too once one of them has failed to load the engines.
  std::atomic<bool> may_hold_engine = false;
  /// For a checker: whether it may run in the protocol's interpreter.
  bool may_be_guest = false;

 private:
  UserCode code_;
  const char* role_;
  std::string hello_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Conversation>> idle_;
};

/// A Protocol or a Checker that runs in a Host derives from this too.
class HasChildren {
 public:
  virtual ~HasChildren() = default;
  virtual IdleChildren& children() const = 0;
};

}  // namespace locus
