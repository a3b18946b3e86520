#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "locus/models/base/random.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

namespace locus {

/// One variable's share of a pairwise model, as it is told to others. Every variable is given the
/// model's largest domain, with weight zero beyond its own. All weights are logarithms.
struct SiteRecord {
  struct Link {
    Variable other = 0;
    /// The record's own value slowest; or, for an agreement, unequal and equal.
    std::vector<double> weights;
  };

  Variable id = 0;
  /// The place of its cluster in the order of the moves.
  std::uint32_t rank = 0;
  /// Its value in the feasible state that every attempt starts from.
  Value origin = 0;
  std::vector<double> unary;
  std::vector<Link> links;

  static SiteRecord of(const LocalModel& model, Variable v, std::uint32_t rank, Value origin);
  Message write(Variable count) const;
  static SiteRecord read(const Message& message, Variable count, Value domain);

  double weight(const Link& link, Value own, Value other) const {
    return link
        .weights[link.weights.size() == 2 ? std::size_t{own == other} : own * unary.size() + other];
  }
  /// Whatever its neighbours hold, some value fits.
  bool always_has_a_value() const;
};

/// The values that differ from the origins, or may.
using NewValues = std::map<Variable, Value>;

/// The part of a model whose records are known, and the arithmetic of `jvv` on it. A cluster's
/// *estimate* is its law in the model on its ball, given the earlier clusters. What eliminates
/// throws a Refusal if a ball is too wide.
class Patch {
 public:
  explicit Patch(std::uint32_t radius) : radius_(radius) {}

  void add(SiteRecord record);

  /// The most by which the logarithm of the estimate differs from that of the true conditional,
  /// whatever the earlier clusters hold. Every variable must always have a value.
  double error(std::uint32_t rank) const;
  void require_narrow(std::uint32_t rank) const;

  struct Move {
    NewValues changes;
    /// By how much the state's weight over its estimated probability grew, as a logarithm.
    double log_ratio = 0;
  };
  /// Draws the cluster from its estimate, and gives each later neighbour that then clashes its
  /// least value that fits.
  Move move(std::uint32_t rank, const NewValues& before, Random& random) const;

 private:
  using Variables = std::vector<Variable>;

  const SiteRecord* find(Variable v) const;
  Value value_of(Variable v, const NewValues& values) const;
  /// In increasing order, without those of a rank below `first_rank`.
  Variables ball(std::uint32_t rank, std::uint32_t radius, std::uint32_t first_rank) const;
  /// The model on the cluster's ball, given the values of all below `first_free`.
  Model ball_model(std::uint32_t rank, std::uint32_t first_free, const NewValues& values) const;
  std::vector<double> rim_law(const Variables& part, const Variables& rim,
                              std::uint32_t last_rank) const;
  double error_through(const Variables& part, std::uint32_t rank) const;
  void mend(const SiteRecord& record, NewValues& values, NewValues& changes) const;

  std::uint32_t radius_;
  std::unordered_map<Variable, SiteRecord> records_;
  std::map<std::uint32_t, Variables> clusters_;
};

}  // namespace locus
