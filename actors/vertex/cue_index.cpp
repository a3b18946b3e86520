#include "locus/actors/vertex/cue_index.hpp"

#include <algorithm>

namespace locus {
namespace {

Time last_moment_of(const Cue* cue) {
  return cue->at.value_or(never);
}

}  // namespace

CueIndex::CueIndex(std::span<const Cue> cues) {
  for (const Cue& cue : cues) {
    std::vector<const Cue*>& alike = ways_[{cue.from, cue.to}][cue.contains].cues[cue.number];
    if (alike.empty() || last_moment_of(alike.back()) < last_moment_of(&cue)) alike.push_back(&cue);
  }
}

void CueIndex::find_in(std::string_view words, ByText& groups, std::vector<Group*>& found) {
  for (; !words.empty(); words.remove_prefix(1)) {
    // Any text with which `start` begins is also how the last text up to `start` begins.
    for (std::string_view start = words; !start.empty();) {
      auto group = groups.upper_bound(start);
      if (group == groups.begin()) break;
      const std::string& text = (--group)->first;
      const std::size_t shared = std::ranges::mismatch(text, start).in1 - text.begin();
      const bool fits = shared > 0 && shared == text.size();
      if (fits) found.push_back(&group->second);
      start = start.substr(0, fits ? shared - 1 : shared);
    }
  }
}

const Cue* CueIndex::first(Time now, Edge way, const std::function<std::string()>& describe) {
  std::vector<Group*> fitting;
  std::optional<std::string> words;
  for (const auto from : {std::optional(way.from), std::optional<Vertex>()}) {
    for (const auto to : {std::optional(way.to), std::optional<Vertex>()}) {
      const auto found = ways_.find({from, to});
      if (found == ways_.end()) continue;
      ByText& groups = found->second;
      if (groups.begin()->first.empty()) fitting.push_back(&groups.begin()->second);
      if (groups.rbegin()->first.empty()) continue;
      if (!words) words = describe();
      find_in(*words, groups, fitting);
    }
  }
  std::ranges::sort(fitting);
  fitting.erase(std::unique(fitting.begin(), fitting.end()), fitting.end());

  const Cue* first = nullptr;
  const auto consider = [&](const Group& group, std::optional<std::uint32_t> number) {
    const auto alike = group.cues.find(number);
    if (alike == group.cues.end()) return;
    const auto cue = std::ranges::lower_bound(alike->second, now, {}, last_moment_of);
    if (cue != alike->second.end() && (first == nullptr || *cue < first)) first = *cue;
  };
  for (Group* group : fitting) {
    consider(*group, std::nullopt);
    // Only a group with numbers is sure to have one sender.
    if (group->cues.rbegin()->first) consider(*group, ++group->seen);
  }
  return first;
}

}  // namespace locus
