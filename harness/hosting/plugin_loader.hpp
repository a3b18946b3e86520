#pragma once

#include <string>

#include "locus/protocols/interface/plugin.hpp"

namespace locus {

/// What the plug-in with this file's name offers under `symbol`, which `macro` defines. A `copy`
/// has globals of its own. It stays loaded, since its exceptions and messages may outlive its
/// protocol.
const PluginEntry& load_plugin(const char* option, const std::string& name, const char* symbol,
                               const char* macro, bool copy = false);

}  // namespace locus
