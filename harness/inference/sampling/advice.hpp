#pragma once

#include <string>

#include "locus/models/gibbs/instance.hpp"

// What a refusal can offer instead.

namespace locus {

/// A model of the same family that meets Dobrushin's condition on this graph, and only just, as in
/// "coloring:q=9". Empty if the family has none.
std::string nearest_proved_model(const Instance& instance);

/// The options that run the most promising chain for as long as the user likes.
std::string unproved_way(const Instance& instance, bool must_be_distributed);

}  // namespace locus
