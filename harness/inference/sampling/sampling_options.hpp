#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/harness/runs/execution.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/models/gibbs/instance.hpp"
#include "locus/protocols/samplers/registry/registry.hpp"
#include "locus/protocols/samplers/rules/start.hpp"

namespace locus {

/// What decides the distribution of a sample. The defaults ask for a guarantee, by any means.
struct SamplingOptions {
  /// `auto`, or a built-in's name with its parameters, as in "lazy-metropolis:p=0.5".
  std::string protocol = "auto";
  double epsilon = 1e-6;
  /// Runs a chain for exactly so long, with or without a guarantee.
  std::optional<std::uint32_t> iterations;
  /// Without one, a chain starts at random if a bound holds, and else from a feasible state.
  std::optional<Start> start;
  /// When to give up on a protocol that decides by itself when to stop.
  std::optional<std::uint32_t> max_rounds;
  /// For `exact`, which `auto` falls back on unless `distributed_only` is set.
  EliminationOptions elimination;
  bool distributed_only = false;
  /// A network was asked for, so `auto` tries every distributed sampler before the others.
  bool prefers_distributed = false;
  /// For very many samples: `auto` takes `partial-rejection`, which has no array form, only at
  /// need.
  bool prefers_arrays = false;

  /// A user's sampler, which replaces `protocol`.
  std::shared_ptr<const Protocol> user_protocol;
  /// What its vertices are told. The graph, the shares and the iterations are filled in for it.
  Problem user_problem;
  /// Where it came from, to load it afresh, and whether to audit it.
  std::optional<UserCode> user_code;
  bool audit = false;
};

}  // namespace locus
