#pragma once

#include "locus/actors/vertex/stack.hpp"

namespace locus {

using StackMaker = std::unique_ptr<Stack>(const RunInput& input, Vertex first, Vertex last,
                                          const Monitor& monitor);

StackMaker make_alpha_stack;
/// β and γ, which differ only in their clusters.
StackMaker make_cluster_stack;
/// No synchronizer: each vertex steps by its own clock.
StackMaker make_drifting_stack;
/// For event-style protocols, which need no rounds.
StackMaker make_event_stack;

}  // namespace locus
