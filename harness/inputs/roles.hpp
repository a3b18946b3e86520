#pragma once

#include <string>
#include <vector>

#include "locus/harness/options/settings.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// The classes that `--roles` names.
std::vector<std::string> read_role_names(Settings& settings);

/// Who has which. Throws InputError unless they add up to so many vertices.
std::vector<ProtocolRole> read_roles(Settings& settings, Vertex vertices);

}  // namespace locus
