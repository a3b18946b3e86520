#pragma once

#include <memory>

#include "locus/protocols/interface/checker.hpp"

namespace locus {

/// Complains if either does, and has the measures of both. Of two with one name, it takes
/// `second`'s.
std::shared_ptr<const Checker> joint_checker(std::shared_ptr<const Checker> first,
                                             std::shared_ptr<const Checker> second);

}  // namespace locus
