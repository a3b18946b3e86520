#pragma once

#include <map>
#include <memory>
#include <set>

#include "locus/harness/checking/explore/machines.hpp"

namespace locus::exploring {

/// The outputs at the ends of runs. That of a stopped or Byzantine vertex is empty.
struct Endings {
  static constexpr std::size_t most_kept = 100'000;

  std::set<std::vector<Output>> kept;
  bool has_more = false;

  void add(std::vector<Output> outputs);
};

/// Shows global states to the checker, each distinct sight once.
///
/// A checker may remember what it has seen of a run, so its memory is part of a state. Memories
/// that can be compared are merged; any other stands for the whole history of scenes.
class Judge {
 public:
  struct Verdict {
    Word memory = 0;
    Complaint complaint;
    std::vector<std::string> unmet;
  };

  Judge(const World& world, const Machines& machines);

  bool watches() const { return duties_.invariant; }
  /// Many threads may call these at once, if none `may_learn`. They throw Unlearnt.
  const Verdict& invariant(Words state, bool may_learn) {
    return ask(Question::invariant, state, may_learn);
  }
  const Verdict& check(Words state, bool may_learn) { return ask(Question::end, state, may_learn); }
  /// These two are for a state of a run that goes on.
  const Complaint& check_midway(Words state) { return ask(Question::check, state, true).complaint; }
  const std::vector<std::string>& unmet(Words state) {
    return ask(Question::conditions, state, true).unmet;
  }
  /// As in Endings.
  std::vector<Output> outputs_in(Words state) const { return outputs_of(sight_of(state)); }

  /// Whether the time, which is 0 here in the event style, has been seen to matter to the checker.
  bool read_clock() const { return read_clock_; }
  Endings& endings() { return endings_; }
  std::uint64_t bytes() const { return sights_.bytes() + bytes_; }

 private:
  enum class Question : std::uint8_t { invariant, end, check, conditions };

  std::vector<Word> sight_of(Words state) const;
  std::vector<Output> outputs_of(Words sight) const;
  const Verdict& ask(Question question, Words state, bool may_learn);
  Verdict learn(Question question, Words sight);
  Verdict put(Question question, Inspector& inspector, const Scene& scene) const;
  /// Leaves `inspector_` with the memory that the sight starts from.
  void recall(Words sight);
  Scene scene_of(Words sight);
  /// For the twin.
  Scene later(Scene scene);
  /// The number of what `inspector_` remembers, if that can be compared.
  Word* known_memory(Word which_case);

  const World& world_;
  const Machines& machines_;
  /// By vertex, in the last scene.
  std::vector<Word> journals_ = std::vector<Word>(world_.size());
  /// That of the rules, and one that follows the history if it judges operations.
  std::shared_ptr<const Checker> checker_;
  Checker::Duties duties_;
  /// As a state, with outputs in place of states; then under churn the orders of the ports; and
  /// then the question.
  WordTable sights_;
  std::vector<std::unique_ptr<Verdict>> verdicts_;
  /// By memory, a sight that leads to it. Memory 0 is that of a new inspector.
  std::vector<Word> origins_{no_word};
  std::map<std::pair<Word, std::string>, Word> memory_of_digest_;
  Endings endings_;
  std::uint64_t bytes_ = 0;

  Problem problem_;
  std::vector<PortTable> ports_ = world_.port_tables();
  std::unique_ptr<Inspector> inspector_;
  /// Where a checker cannot tell that it reads the clock, this sees the same with one that runs.
  std::unique_ptr<Inspector> twin_;
  double twin_time_ = 0;
  bool read_clock_ = false;
  Word present_memory_ = no_word;
  std::vector<Output> outputs_;
  std::vector<Standing> standings_;
  std::vector<Vertex> changed_;
  std::uint64_t edition_ = 0;
};

}  // namespace locus::exploring
