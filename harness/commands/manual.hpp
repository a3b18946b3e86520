#pragma once

#include <string>

// Both are made from the commands and the catalogue of options, and so cannot fall behind them.

namespace locus {

/// locus(1), in roff.
std::string manual_page();
/// A script for bash to source.
std::string bash_completion();

}  // namespace locus
