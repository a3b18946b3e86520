#pragma once

#include <memory>
#include <optional>

#include "locus/protocols/interface/protocol.hpp"
#include "locus/protocols/interface/share.hpp"
#include "locus/protocols/samplers/chain.hpp"

// The samplers as protocols, for the graph of their LocalModel. Each vertex outputs its value.

namespace locus {

/// Each of these three takes the chains of its own family.
std::shared_ptr<const Protocol> glauber_protocol(const Chain& chain);
std::shared_ptr<const Protocol> metropolis_protocol(const Chain& chain);
/// For pairwise models.
std::shared_ptr<const Protocol> async_metropolis_protocol(const Chain& chain);

inline std::shared_ptr<const Protocol> chain_protocol(const Chain& chain) {
  if (chain.kind == ChainKind::async_metropolis) return async_metropolis_protocol(chain);
  return is_metropolis(chain.kind) ? metropolis_protocol(chain) : glauber_protocol(chain);
}

/// Coupling from the past. It is exact whenever it stops, which it may never do.
std::shared_ptr<const Protocol> cftp_protocol(std::shared_ptr<const LocalModel> model);

/// Every variable is binary and may be 0, and every factor allows at most one 1.
bool is_hardcore(const Model& model);
std::shared_ptr<const Protocol> partial_rejection_protocol(std::shared_ptr<const LocalModel> model);

/// What the vertices of a user's sampler are told of the model.
std::shared_ptr<const Shares> deal_shares(std::shared_ptr<const LocalModel> model,
                                          std::shared_ptr<const Start> start);

}  // namespace locus
