#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// Judges a complete run from outside, with the whole graph in view and one output per vertex.
/// Returns what is wrong, or nothing if the outputs are valid.
using Checker =
    std::function<std::optional<std::string>(const RunSetup& run, std::span<const Output> outputs)>;

struct CheckerInfo {
  /// The name and any parameters, as in `coloring[:q=Q]`.
  std::string_view usage;
  std::string_view demand;
};

std::vector<CheckerInfo> checker_list();

/// A built-in checker, such as `mis` or `coloring:q=3`. Throws InputError if there is none.
Checker make_checker(std::string_view text);

}  // namespace locus
