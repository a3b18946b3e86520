#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

/// What `hunt` and `explore` may choose, to make a protocol fail.
struct SearchOptions {
  /// What `--faults` names, in a fixed order.
  std::vector<std::string> faults;
  /// How many vertices may ever fail, those of the scenario's own faults included.
  std::optional<std::uint32_t> max_faulty;
  /// How often one of them may crash, forget, leave or be corrupted; and how often edges may go.
  std::optional<std::uint32_t> max_strikes;
  /// The inputs to choose from; with none, the vertices keep theirs.
  std::vector<std::string> each_input;
  /// What a Byzantine vertex may say, each as compact JSON text. It may also keep silent.
  std::vector<std::string> lies;
  /// Event style: how many it may send each receiver, beyond those in place of its own messages.
  std::uint32_t extra_lies = 2;
  bool each_ids = false;
  bool each_ports = false;

  bool allows(std::string_view fault) const { return std::ranges::count(faults, fault) > 0; }
};

}  // namespace locus
