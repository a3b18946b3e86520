#pragma once

#include <memory>
#include <optional>

#include "locus/harness/inference/sampling/plan.hpp"
#include "locus/protocols/interface/share.hpp"
#include "locus/protocols/samplers/core/descriptor.hpp"

namespace locus {

/// The graph that the samplers see. It is the network, if that joins all the variables that share
/// a factor. Otherwise it is the dependency graph, whose messages the network relays.
class Placement {
 public:
  /// The network's rounds for each one that it relays.
  static constexpr std::uint32_t relay_rounds = 2;

  explicit Placement(const Instance& instance);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;

  bool is_relayed() const { return logical_.has_value(); }
  const std::shared_ptr<const LocalModel>& model() const { return model_; }
  std::uint64_t network_rounds(std::uint64_t rounds) const {
    return is_relayed() ? relay_rounds * rounds : rounds;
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
  /// These three are for distributed samplers.
  std::shared_ptr<const Placement> placement;
  std::shared_ptr<const Protocol> protocol;
  Problem problem;
  std::uint32_t max_rounds = no_limit;

  /// For a chain.
  std::optional<Chain> chain;
  std::shared_ptr<const Proofs> proofs;
  /// For a sampler with an array form. In a plan that is not yet chosen, only the maker is set.
  std::shared_ptr<const ArrayForm> arrays;
  std::function<std::shared_ptr<const ArrayForm>(Monitor&)> make_arrays;
  /// For a user's sampler.
  std::shared_ptr<const Shares> shares;
  bool has_random_start = false;
  std::optional<UserCode> user_code;
  bool audit = false;
  /// For these two, see PreparedSampler.
  bool may_reject = false;
  bool is_easy = false;

  bool is_relayed() const { return placement && placement->is_relayed(); }
};

/// Puts a prepared sampler on the network. `placement` is null if it is not distributed.
/// `max_rounds` is the user's limit on one that stops by itself.
SamplingPlan plan_for(const Instance& instance, const std::string& name, PreparedSampler prepared,
                      std::shared_ptr<const Placement> placement, double epsilon,
                      std::optional<std::uint32_t> max_rounds = {});

/// Makes the array form of a plan that has been chosen.
SamplingPlan with_arrays(SamplingPlan plan, Monitor& monitor);

/// A limit on rounds of at least so many, and no less than the default.
std::uint32_t round_limit(std::uint64_t rounds);

}  // namespace locus
