#pragma once

#include <memory>

#include "locus/models/base/spec.hpp"
#include "locus/models/histories/linearizability.hpp"
#include "locus/protocols/checkers/stored_value.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus {

/// As a search for an order needs it. Its id is its place in the history.
histories::TimedOperation timed_operation(const Operation& operation, std::size_t place,
                                          TextNumbers& numbers);

/// Throws Refusal if the search cannot tell.
std::optional<Contradiction> find_contradiction(std::span<const histories::TimedOperation> history,
                                                histories::Specification& specification);

/// For `linearizable:register` and `linearizable:kv`.
std::shared_ptr<const Checker> linearizable_checker(const Spec& spec);

}  // namespace locus
