#include "locus/actors/network/hosts.hpp"

#include <algorithm>

namespace locus {

const Hosts::Spell* Hosts::spell_at(Resource resource, Vertex v, Time now) const {
  const Spell* latest = nullptr;
  for (auto [it, end] = spells.equal_range(v); it != end; ++it) {
    if (it->second.resource == resource && it->second.period.contains(now)) latest = &it->second;
  }
  return latest;
}

Time Hosts::next_change(Resource resource, Vertex v, Time now) const {
  Time next = never;
  for (auto [it, end] = spells.equal_range(v); it != end; ++it) {
    for (const Time edge : {it->second.period.start, it->second.period.end}) {
      if (it->second.resource == resource && edge > now) next = std::min(next, edge);
    }
  }
  return next;
}

bool Hosts::limits(Resource resource) const {
  return usual[resource] > 0 || !own[resource].empty() ||
         std::ranges::any_of(spells,
                             [&](const auto& it) { return it.second.resource == resource; });
}

}  // namespace locus
