#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/harness/options/settings.hpp"
#include "locus/models/graph/numberings.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// Reads --ports and --ports-of. Empty if they leave the ports as they are.
Numbering read_ports(Settings& settings, const Graph& graph);

/// Under `--ports random`, the last argument of random_numbering.
std::optional<Vertex> copies_with_random_ports(const Settings& settings);

/// The values of --ports-of that give the problem's numbering.
std::vector<std::string> ports_as_options(const Problem& problem);

}  // namespace locus
