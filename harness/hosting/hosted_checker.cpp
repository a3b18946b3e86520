#include <cmath>

#include "locus/harness/hosting/answers.hpp"
#include "locus/harness/hosting/comparable_states.hpp"
#include "locus/harness/hosting/hosted_specification.hpp"
#include "locus/harness/hosting/idle_children.hpp"
#include "locus/harness/hosting/python_turns.hpp"
#include "locus/harness/hosting/requests.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Has a child for one run, and tells it only what has changed since it last looked.
class HostedInspector final : public Inspector, public ConditionInspector, public ComparableMemory {
 public:
  explicit HostedInspector(IdleChildren& children) : children_(children) {}
  HostedInspector(const HostedInspector&) = delete;
  HostedInspector& operator=(const HostedInspector&) = delete;
  ~HostedInspector() override { children_.give_back(std::move(child_)); }

  Complaint check(const Scene& scene) override { return judge("check", scene); }
  Complaint invariant(const Scene& scene) override { return judge("invariant", scene); }

  Measures measure(const Scene& scene) override {
    Measures measures;
    // It has already said why it broke.
    if (child_ && !child_->is_idle()) return measures;
    try {
      const nlohmann::json answer = ask("measure", scene);
      for (const nlohmann::json& pair : answers::member(answer, "measures")) {
        measures.emplace_back(pair[0], pair[1].is_null() ? NAN : pair[1].get<double>());
      }
    } catch (const HostFailure& failure) {
      throw CheckFailure("the checker's measure broke: {}", failure.what());
    }
    return measures;
  }

  std::vector<std::string> unmet(const Scene& scene) override {
    try {
      digest_.reset();
      const nlohmann::json answer = ask("eventually", scene);
      has_read_clock_ |= answers::flag(answer, "clock");
      if (answers::flag(answer, "changed")) {
        throw Refusal(
            "`eventually` changes what the checker remembers, which a search cannot follow; let "
            "`invariant` keep the history");
      }
      return answer.value("unmet", std::vector<std::string>());
    } catch (const HostFailure& failure) {
      throw CheckFailure("the checker's eventually broke: {}", failure.what());
    }
  }

  std::optional<std::string> memory_digest() override {
    if (!child_ || !child_->is_idle()) return std::nullopt;
    if (digest_) return digest_;
    try {
      child_->ask() += "{\"type\":\"memory\"}\n";
      const nlohmann::json answer = child_->answer({"digest"});
      const nlohmann::json& digest = answers::member(answer, "digest");
      if (digest.is_string()) digest_ = digest.get<std::string>();
      return digest_;
    } catch (const HostFailure& failure) {
      throw Refusal("what the checker remembers could not be compared: {}", failure.what());
    }
  }

  bool watch_clock() override { return watches_clock_ = true; }
  bool has_read_clock() const override { return has_read_clock_; }

 private:
  Complaint judge(const char* type, const Scene& scene) {
    try {
      const nlohmann::json answer = ask(type, scene);
      has_read_clock_ |= answers::flag(answer, "clock");
      if (!child_->is_python() || answers::flag(answer, "changed")) digest_.reset();
      const nlohmann::json& complaint = answers::member(answer, "complaint");
      if (complaint.is_null()) return std::nullopt;
      return printable_lines(complaint.get<std::string>());
    } catch (const HostFailure& failure) {
      // Outputs of the wrong shape are the usual reason, and they must never count as valid.
      return fmt::format("the checker broke on these outputs: {}", failure.what());
    }
  }

  nlohmann::json ask(const char* type, const Scene& scene) {
    using enum requests::News;
    const auto news = !child_ ? all : (scene.edition != edition_ ? network : outputs);
    if (!child_) child_ = children_.borrow();
    edition_ = scene.edition;
    if (news == outputs && std::string_view(type) == "invariant" && child_->is_idle()) {
      python_turns::write_changes(child_->compose(), scene);
      return child_->exchange_for_json();
    }
    requests::scene(child_->ask(), type, scene, news, watches_clock_, child_->is_python());
    return child_->answer({"complaint", "measures", "unmet", "clock", "changed"});
  }

  IdleChildren& children_;
  std::unique_ptr<Conversation> child_;
  std::uint64_t edition_ = 0;
  /// Python says when this no longer holds.
  std::optional<std::string> digest_;
  bool watches_clock_ = false;
  bool has_read_clock_ = false;
};

class HostedChecker final : public Checker,
                            public MayHaveConditions,
                            public MayJudgeOperations,
                            public HasChildren {
 public:
  explicit HostedChecker(const UserCode& code) : children_(code, "checker") {
    const nlohmann::json hello = children_.greet_first();
    const auto has = [&](const char* duty) { return answers::lists(hello, "handles", duty); };
    duties_ = {has("check"), has("invariant"), has("measure")};
    has_conditions_ = has("eventually");
    has_specification_ = has("Specification");
  }

  IdleChildren& children() const override { return children_; }
  Duties duties() const override { return duties_; }
  bool has_conditions() const override { return has_conditions_; }
  bool judges_operations() const override { return has_specification_; }
  std::optional<Contradiction> judge(std::span<const Operation> history) const override {
    return judge_by_specification(children_, history);
  }
  std::unique_ptr<Inspector> inspect() const override {
    return std::make_unique<HostedInspector>(children_);
  }

 private:
  mutable IdleChildren children_;
  Duties duties_;
  bool has_conditions_ = false;
  bool has_specification_ = false;
};

}  // namespace

std::shared_ptr<const Checker> host_checker(const UserCode& code) {
  try {
    return std::make_shared<HostedChecker>(code);
  } catch (const HostFailure& failure) {
    throw InputError("--check: {}: {}", printable(code.name), failure.what());
  }
}

}  // namespace locus
