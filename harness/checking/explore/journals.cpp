#include "locus/harness/checking/explore/journals.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <unordered_map>

#include "locus/actors/core/operation_log.hpp"
#include "locus/harness/hosting/comparable_states.hpp"

namespace locus::exploring {
namespace {

class HistoryChecker final : public Checker {
 public:
  HistoryChecker(const MayJudgeOperations& judge, const Journals& journals,
                 const std::vector<Word>& shown)
      : judge_(judge), journals_(journals), shown_(shown) {}

  Duties duties() const override { return {.invariant = true}; }
  std::unique_ptr<Inspector> inspect() const override { return std::make_unique<Reader>(*this); }

 private:
  class Reader final : public Inspector, public ComparableMemory {
   public:
    explicit Reader(const HistoryChecker& owner)
        : owner_(owner),
          read_(owner.shown_.size()),
          responses_(read_.size()),
          orders_(read_.size()) {}

    Complaint invariant(const Scene& scene) override {
      const std::vector<Word> responded = responses_;
      ++moment_;
      for (Vertex v = 0; v < read_.size(); ++v) {
        // One who is absent shows none.
        if (owner_.shown_[v] == 0) continue;
        for (OperationEvent& it :
             owner_.journals_.news(std::exchange(read_[v], owner_.shown_[v]), owner_.shown_[v])) {
          if (it.result && scene.standing(v).byzantine) continue;
          if (it.result) ++responses_[v];
          if (!it.result) orders_[v] += fmt::format("{};", fmt::join(responded, ","));
          events_.emplace_back(std::move(it), moment_);
        }
      }
      if (responses_ == responded) return std::nullopt;
      const auto [known, is_new] = owner_.verdicts_.try_emplace(*memory_digest());
      if (is_new) known->second = judge();
      return known->second;
    }
    Complaint check(const Scene& /*scene*/) override { return std::nullopt; }
    Measures measure(const Scene& /*scene*/) override { return {}; }

    std::optional<std::string> memory_digest() override {
      return fmt::format("{} {} {}.", fmt::join(read_, ","), fmt::join(responses_, ","),
                         fmt::join(orders_, "/"));
    }
    bool watch_clock() override { return true; }
    bool has_read_clock() const override { return false; }

   private:
    Complaint judge() {
      OperationLog log;
      for (auto& [event, moment] : events_) log.add(event, moment);
      const std::optional<Contradiction> found = owner_.judge_.judge(std::move(log).history());
      return found ? Complaint(found->reason) : std::nullopt;
    }

    const HistoryChecker& owner_;
    /// By vertex: its journal, how many responses that has, and for each of its invocations how
    /// many everybody's had.
    std::vector<Word> read_;
    std::vector<Word> responses_;
    std::vector<std::string> orders_;
    std::vector<std::pair<OperationEvent, Moment>> events_;
    Moment moment_ = 0;
  };

  const MayJudgeOperations& judge_;
  const Journals& journals_;
  const std::vector<Word>& shown_;
  mutable std::unordered_map<std::string, Complaint> verdicts_;
};

}  // namespace

std::string Journals::key_of(const OperationEvent& event) {
  std::string key =
      fmt::format("{} {} {} {}", event.vertex, event.number, event.result.has_value(), event.name);
  for (const Output& value : event.result ? std::vector{*event.result} : event.arguments) {
    const auto* text = std::get_if<std::string>(&value);
    key += '\n' + (text != nullptr ? *text : to_json_text(value));
  }
  return key;
}

Word Journals::extend(Word journal, const OperationEvent& event) {
  if (event.result) {
    Word last = journal;
    while (last != 0 && entries_[last].event.number != event.number) last = entries_[last].before;
    if (last == 0 || entries_[last].event.result) OperationLog::refuse_response(event.vertex);
    has_responses_ = true;
  }
  const auto [place, is_new] = numbers_.try_emplace({journal, key_of(event)}, entries_.size());
  if (!is_new) return place->second;
  entries_.push_back({journal, event});
  bytes_ += 2 * (sizeof(Entry) + place->first.second.size());
  return place->second;
}

std::vector<OperationEvent> Journals::news(Word earlier, Word journal) const {
  std::vector<OperationEvent> events;
  for (; journal != earlier && journal != 0; journal = entries_[journal].before)
    events.push_back(entries_[journal].event);
  std::ranges::reverse(events);
  return events;
}

std::shared_ptr<const Checker> history_checker(const MayJudgeOperations& judge,
                                               const Journals& journals,
                                               const std::vector<Word>& shown) {
  return std::make_shared<HistoryChecker>(judge, journals, shown);
}

}  // namespace locus::exploring
