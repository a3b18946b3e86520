#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "locus/models/exact/elimination.hpp"
#include "locus/models/exact/enumeration.hpp"
#include "locus/models/gibbs/instance.hpp"

namespace locus {

enum class Verdict : std::uint8_t { pass, fail, inconclusive };
std::string_view name_of(Verdict verdict);

enum class TestKind : std::uint8_t {
  /// Of whole states, against enumeration.
  joint,
  /// Of each variable and factor, against elimination. It is the weaker check.
  marginal,
};

struct Judgement {
  Verdict verdict = Verdict::inconclusive;
  std::uint64_t samples = 0;
  std::uint64_t infeasible = 0;
  /// In a marginal test, the largest over the marginals.
  double total_variation = 0;
  /// What total_variation would be on average for a perfect sampler.
  double noise_floor = 0;
  double detectable_tv = 1;
  double p_value = 1;
};

/// How often a state, a group of states or a marginal's entry should occur, and how often it did.
struct Frequency {
  std::string label;
  double exact = 0;
  double sampled = 0;
  /// How many states it adds up.
  std::size_t states = 1;
};

/// Compares samples, wherever they come from, with an instance's exact distribution. It keeps
/// counts only. A correct sampler fails at most once in 1,000 runs. The instance must outlive it.
class Judge {
 public:
  virtual ~Judge() = default;

  virtual TestKind kind() const = 0;
  /// The number of feasible states or, in a marginal test, of marginals.
  virtual std::size_t size() const = 0;

  /// Any values are accepted: those out of range make the sample infeasible.
  void add(std::span<const Value> sample);
  /// Forgets the samples.
  void clear();

  /// One infeasible sample is a fail. A pass needs detectable_tv() to be within `tolerance`.
  Judgement judge(double tolerance) const;
  /// A bias of this size, in a marginal test within one marginal, fails 19 times in 20.
  virtual double detectable_tv(std::uint64_t samples) const = 0;
  /// A round number of samples that makes `tolerance` detectable. Nothing past 2^32.
  std::optional<std::uint64_t> samples_needed(double tolerance) const;

  /// At most `most` rows, and one more for the infeasible samples if there were any. A joint test
  /// gives each state, or groups them by probability; a marginal test, the entries furthest off.
  std::vector<Frequency> frequencies(std::size_t most) const;

 protected:
  std::uint64_t samples() const { return samples_; }
  std::uint64_t feasible_samples() const { return samples_ - infeasible_; }

 private:
  /// False, with nothing counted, if the sample is infeasible.
  virtual bool count(std::span<const Value> sample) = 0;
  virtual void clear_counts() = 0;
  /// Sets total_variation, noise_floor and p_value. There is at least one sample.
  virtual void measure(Judgement& judgement) const = 0;
  virtual std::vector<Frequency> feasible_frequencies(std::size_t most) const = 0;

  std::uint64_t samples_ = 0;
  std::uint64_t infeasible_ = 0;
};

/// There must be at least one state.
std::unique_ptr<Judge> joint_judge(Enumeration states);
/// `exact` must have the factors' marginals.
std::unique_ptr<Judge> marginal_judge(const Instance& instance, Marginals exact);

struct JudgeOptions {
  /// Unless one is named, the joint test is chosen if it can reach `coarsest_tolerance` with
  /// `affordable_samples`.
  std::optional<TestKind> kind;
  double coarsest_tolerance = 0.05;
  std::uint64_t affordable_samples = 2'000'000;
  EliminationOptions elimination;
};

/// The joint test where it is affordable, else the marginal test. Throws a Refusal if Z = 0 or if
/// neither can be had.
std::unique_ptr<Judge> make_judge(const Instance& instance, const JudgeOptions& options = {},
                                  Monitor& monitor = no_monitor());

}  // namespace locus
