#pragma once

#include <string>

#include "locus/protocols/interface/plugin.hpp"

namespace locus {

/// What the plug-in with this file's name offers under `symbol`, which `macro` defines. A `copy`
/// has globals of its own. It stays loaded, since its exceptions and messages may outlive its
/// protocol.
const PluginEntry& load_plugin(const char* option, const std::string& name, const char* symbol,
                               const char* macro, bool copy = false);

/// Whether it was built for Locus 0.2.0, and so cannot see the later fields of a Problem.
bool is_early_plugin(const std::string& name);

}  // namespace locus
