#include "locus/harness/runs/joint_checker.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "locus/harness/hosting/comparable_states.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus {
namespace {

using CheckerPair = std::array<std::shared_ptr<const Checker>, 2>;

class JointInspector final : public Inspector, public ConditionInspector, public ComparableMemory {
 public:
  explicit JointInspector(const CheckerPair& checkers) {
    for (const auto& it : checkers)
      parts_.push_back({it->duties(), has_conditions(it.get()), it->inspect()});
  }

  Complaint check(const Scene& scene) override {
    return judge(scene, &Checker::Duties::check, &Inspector::check);
  }
  Complaint invariant(const Scene& scene) override {
    return judge(scene, &Checker::Duties::invariant, &Inspector::invariant);
  }

  Measures measure(const Scene& scene) override {
    note_changes(scene);
    Measures all;
    for (Part& part : parts_) {
      if (!part.duties.measure) continue;
      for (auto [name, value] : part.show(scene, &Inspector::measure)) {
        while (std::ranges::count(all, name, &Measures::value_type::first) > 0)
          name.insert(0, "check.");
        all.emplace_back(name, value);
      }
    }
    return all;
  }

  std::vector<std::string> unmet(const Scene& scene) override {
    note_changes(scene);
    std::vector<std::string> all;
    for (Part& part : parts_) {
      if (part.has_conditions)
        std::ranges::move(part.show(scene, &ConditionInspector::unmet), std::back_inserter(all));
    }
    return all;
  }

  std::optional<std::string> memory_digest() override {
    std::string digests;
    for (const Part& part : parts_) {
      if (!part.duties.invariant) continue;
      auto* comparable = dynamic_cast<ComparableMemory*>(part.inspector.get());
      const auto digest = comparable == nullptr ? std::nullopt : comparable->memory_digest();
      if (!digest) return std::nullopt;
      digests += *digest;
    }
    return digests;
  }

  bool watch_clock() override {
    bool can_tell = true;
    for (const Part& part : parts_) {
      auto* comparable = dynamic_cast<ComparableMemory*>(part.inspector.get());
      can_tell &= comparable != nullptr && comparable->watch_clock();
    }
    return can_tell;
  }

  bool has_read_clock() const override {
    return std::ranges::any_of(parts_, [](const Part& part) {
      const auto* comparable = dynamic_cast<ComparableMemory*>(part.inspector.get());
      return comparable != nullptr && comparable->has_read_clock();
    });
  }

 private:
  struct Part {
    Checker::Duties duties;
    bool has_conditions;
    std::unique_ptr<Inspector> inspector;
    /// Whose outputs have changed since this one last saw a scene.
    std::set<Vertex> unseen{};

    template <class Answer, class Base>
    Answer show(Scene scene, Answer (Base::*function)(const Scene&)) {
      const std::vector<Vertex> changed(unseen.begin(), unseen.end());
      unseen.clear();
      scene.changed = changed;
      return (dynamic_cast<Base&>(*inspector).*function)(scene);
    }
  };

  void note_changes(const Scene& scene) {
    for (Part& part : parts_) part.unseen.insert(scene.changed.begin(), scene.changed.end());
  }

  Complaint judge(const Scene& scene, bool Checker::Duties::* duty,
                  Complaint (Inspector::*function)(const Scene&)) {
    note_changes(scene);
    for (Part& part : parts_) {
      if (!(part.duties.*duty)) continue;
      if (Complaint complaint = part.show(scene, function)) return complaint;
    }
    return std::nullopt;
  }

  std::vector<Part> parts_;
};

class JointChecker final : public Checker, public MayHaveConditions, public MayJudgeOperations {
 public:
  explicit JointChecker(CheckerPair checkers) : checkers_(std::move(checkers)) {}

  Duties duties() const override {
    const Duties first = checkers_[0]->duties();
    const Duties second = checkers_[1]->duties();
    return {first.check || second.check, first.invariant || second.invariant,
            first.measure || second.measure};
  }
  bool has_conditions() const override {
    return locus::has_conditions(checkers_[0].get()) || locus::has_conditions(checkers_[1].get());
  }
  bool judges_operations() const override {
    return std::ranges::any_of(
        checkers_, [](const auto& it) { return operations_judge(it.get()) != nullptr; });
  }
  std::optional<Contradiction> judge(std::span<const Operation> history) const override {
    for (const auto& it : checkers_) {
      const MayJudgeOperations* part = operations_judge(it.get());
      if (auto found = part != nullptr ? part->judge(history) : std::nullopt) return found;
    }
    return std::nullopt;
  }
  std::unique_ptr<Inspector> inspect() const override {
    return std::make_unique<JointInspector>(checkers_);
  }

 private:
  CheckerPair checkers_;
};

}  // namespace

std::shared_ptr<const Checker> joint_checker(std::shared_ptr<const Checker> first,
                                             std::shared_ptr<const Checker> second) {
  return std::make_shared<JointChecker>(CheckerPair{std::move(first), std::move(second)});
}

}  // namespace locus
