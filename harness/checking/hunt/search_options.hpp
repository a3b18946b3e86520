#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "locus/harness/options/settings.hpp"

namespace locus {

/// What `hunt` and `explore` may choose, to make a protocol fail.
struct SearchOptions {
  /// Some of searched_fault_names(), in that order.
  std::vector<std::string> faults;
  /// How many vertices may ever fail, those of the scenario's own faults included.
  std::optional<std::uint32_t> max_faulty;
  /// The inputs to choose from; with none, the vertices keep theirs.
  std::vector<std::string> each_input;
  /// What a Byzantine vertex may say, each as compact JSON text. It may also keep silent.
  std::vector<std::string> lies;
  bool each_ids = false;

  bool allows(std::string_view fault) const;
};

/// All that `--faults` can name.
const std::vector<std::string>& searched_fault_names();

/// Reads the group Searching. Without `--faults` they are the `usual` ones, and `byzantine` too if
/// there is `--lies` or `--adversary`.
SearchOptions read_search_options(Settings& settings, std::vector<std::string> usual = {});

/// The settings without the options of the groups Searching and Hunting, `--budget` and `--out`.
Settings without_search_options(Settings settings);

}  // namespace locus
