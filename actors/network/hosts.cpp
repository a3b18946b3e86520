#include "locus/actors/network/hosts.hpp"

namespace locus {

const double* Hosts::spell_at(Resource resource, Vertex v, Time now) const {
  const auto found = spells.find({resource, v});
  return found == spells.end() ? nullptr : found->second.at(now);
}

Time Hosts::next_change(Resource resource, Vertex v, Time now) const {
  const auto found = spells.find({resource, v});
  return found == spells.end() ? never : found->second.next_change(now);
}

bool Hosts::limits(Resource resource) const {
  const auto first = spells.lower_bound({resource, 0});
  return usual[resource] > 0 || !own[resource].empty() ||
         (first != spells.end() && first->first.first == resource);
}

}  // namespace locus
