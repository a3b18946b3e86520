#pragma once

#include <memory>
#include <optional>

#include "locus/harness/sampling/plan.hpp"
#include "locus/protocols/interface/share.hpp"
#include "locus/protocols/samplers/bounds/bounds.hpp"
#include "locus/protocols/samplers/network/referee.hpp"

namespace locus {

/// The graph that the samplers see. It is the network, if that joins all the variables that share
/// a factor. Otherwise it is the dependency graph, whose messages the network relays.
class Placement {
 public:
  explicit Placement(const Instance& instance);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;

  bool is_relayed() const { return logical_.has_value(); }
  const std::shared_ptr<const LocalModel>& model() const { return model_; }
  std::uint64_t network_rounds(std::uint64_t rounds) const {
    return is_relayed() ? 2 * rounds : rounds;
  }

  /// `last_round` is that in which every vertex halts, if that is known.
  std::shared_ptr<const Protocol> on_network(std::shared_ptr<const Protocol> inner,
                                             std::optional<std::uint32_t> last_round = {}) const;

 private:
  const Instance& instance_;
  std::optional<Graph> logical_;
  std::shared_ptr<const LocalModel> model_;
};

/// What it takes to carry out a SamplingPlan.
struct Method {
  /// These three are for every sampler but `exact`.
  std::shared_ptr<const Placement> placement;
  std::shared_ptr<const Protocol> protocol;
  Problem problem;
  std::uint32_t max_rounds = no_limit;

  /// For a chain.
  std::optional<Chain> chain;
  std::shared_ptr<const Proofs> proofs;
  /// For `cftp`.
  std::shared_ptr<const std::vector<Territory>> territories;
  std::optional<ExactSampler> exact;
  /// For a user's sampler.
  std::shared_ptr<const Shares> shares;
  std::optional<UserCode> user_code;
  bool audit = false;
};

inline Refusal no_feasible_state() {
  return Refusal("no state has a positive weight (Z = 0), so there is nothing to sample");
}

/// The plan for `method.chain`, whose protocol is made here.
SamplingPlan chain_plan(const Instance& instance, std::string name, Method method, double epsilon);

/// The rounds that a chain takes on its own graph, at most. 0 if it has none.
std::uint64_t rounds_of(const Chain& chain);

}  // namespace locus
