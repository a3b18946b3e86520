#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/gibbs/model.hpp"

namespace locus {

struct EliminationPlan;
template <class Number>
struct UpwardPass;

/// Z alone can forget each table once it is used; marginals and samples keep them all.
enum class Goal : std::uint8_t { partition_function, samples, marginals, marginals_with_factors };

/// Limits only decide whether elimination runs. They never change an answer or a sample.
struct EliminationOptions {
  std::uint64_t memory = std::uint64_t{4} << 30U;
  /// Compared with EliminationCost::seconds, never with a clock.
  double seconds = 600;
  unsigned threads = 1;
};

struct EliminationCost {
  /// The most variables in one intermediate table.
  unsigned width = 0;
  double bytes = 0;
  /// Estimated from the tables' sizes, for one core.
  double seconds = 0;
};

struct Marginals {
  double log_z = log_zero;
  /// For each variable, the probability of each value.
  std::vector<std::vector<double>> variables;
  /// For each factor, the probability of each assignment of its scope, the last variable fastest.
  /// Empty for a count factor of more than four variables, and for a table past 65,536 entries.
  std::vector<std::vector<double>> factors;
};

/// Throws the Refusal for a model with Z = 0.
[[noreturn]] void refuse_empty_model();

/// Draws independent states from the Gibbs distribution. Any number of threads may share one.
class ExactSampler {
 public:
  /// Depends on the model, `seed` and `index` alone.
  State sample(std::uint64_t seed, std::uint32_t index) const;
  double log_z() const { return log_z_; }

 private:
  friend class Elimination;

  std::shared_ptr<const EliminationPlan> plan_;
  std::shared_ptr<const UpwardPass<double>> pass_;
  double log_z_ = log_zero;
};

/// Exact inference by variable elimination. The model must outlive this and its samplers.
/// Whatever runs it throws a Refusal, at once, unless its goal fits the options.
class Elimination {
 public:
  /// Only chooses an order: this is quick, also where elimination is hopeless, and repeatable.
  explicit Elimination(const Model& model, Monitor& monitor = no_monitor());
  explicit Elimination(Model&& model, Monitor& monitor = no_monitor()) = delete;

  /// Nothing if no order was found whose tables stay within 2^35 entries.
  std::optional<EliminationCost> cost(Goal goal) const;
  bool fits(Goal goal, const EliminationOptions& options) const {
    return obstacle(goal, options).empty();
  }
  /// Why the goal does not fit, in one line. Empty if it does.
  std::string obstacle(Goal goal, const EliminationOptions& options) const;

  /// log_zero if Z = 0.
  double log_z(const EliminationOptions& options = {}, Monitor& monitor = no_monitor()) const;
  /// Z in decimal digits, given the result of log_z. Nothing if a weight is not an integer, or if
  /// the digits would take longer than the options allow.
  std::optional<std::string> count(double log_z, const EliminationOptions& options = {},
                                   Monitor& monitor = no_monitor()) const;
  /// These three throw a Refusal if Z = 0. The first leaves Marginals::factors empty.
  Marginals marginals(const EliminationOptions& options = {},
                      Monitor& monitor = no_monitor()) const;
  Marginals marginals_with_factors(const EliminationOptions& options = {},
                                   Monitor& monitor = no_monitor()) const;
  ExactSampler sampler(const EliminationOptions& options = {},
                       Monitor& monitor = no_monitor()) const;

 private:
  void require(Goal goal, const EliminationOptions& options) const;
  Marginals marginals_for(Goal goal, const EliminationOptions& options, Monitor& monitor) const;

  const Model* model_;
  /// Null if there is no order.
  std::shared_ptr<const EliminationPlan> plan_;
};

}  // namespace locus
