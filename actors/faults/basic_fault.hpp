#pragma once

#include <variant>

#include "locus/actors/faults/byzantine.hpp"
#include "locus/actors/faults/corrupt.hpp"
#include "locus/actors/faults/crash.hpp"
#include "locus/actors/faults/cut.hpp"
#include "locus/actors/faults/lie.hpp"
#include "locus/actors/faults/partition.hpp"
#include "locus/actors/faults/skew.hpp"
#include "locus/actors/faults/slow.hpp"
#include "locus/actors/faults/stop.hpp"

namespace locus {

/// The kinds of fault that have an effect of their own. All others are made of these.
/// Whatever acts on faults visits each of them by name, so one that it forgets does not compile.
using BasicFault =
    std::variant<faults::Crash, faults::Cut, faults::Partition, faults::Slow, faults::Byzantine,
                 faults::Stop, faults::Corrupt, faults::Skew, faults::Lie>;

template <class Kind, class... Kinds>
concept OneOf = (std::is_same_v<Kind, Kinds> || ...);

/// For std::visit: a function for each kind, or for OneOf several.
template <class... Functions>
struct ForEachKind : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
ForEachKind(Functions...) -> ForEachKind<Functions...>;

}  // namespace locus
