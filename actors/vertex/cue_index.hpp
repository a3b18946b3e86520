#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "locus/actors/network/script.hpp"

namespace locus {

/// Finds the cue of a message or timer, in a time that hardly grows with the number of cues.
/// Different senders may be used from different threads at once.
class CueIndex {
 public:
  /// The cues must outlive it.
  explicit CueIndex(std::span<const Cue> cues);

  /// The first that fits, or null. Every cue counts what fits it, also where an earlier one
  /// decides. `describe` is called only if some cue asks what the words contain.
  const Cue* first(Time now, Edge way, const std::function<std::string()>& describe);

 private:
  /// The cues with the same vertices and text, which therefore count alike.
  struct Group {
    std::uint32_t seen = 0;
    /// By number, in their order. Each has a later `at` than the one before, or could not be first.
    std::map<std::optional<std::uint32_t>, std::vector<const Cue*>> cues;
  };
  using ByText = std::map<std::string, Group, std::less<>>;

  static void find_in(std::string_view words, ByText& groups, std::vector<Group*>& found);

  std::map<std::pair<std::optional<Vertex>, std::optional<Vertex>>, ByText> ways_;
};

}  // namespace locus
