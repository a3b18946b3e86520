#include "locus/actors/engines/deadlines.hpp"

#include <algorithm>
#include <set>

namespace locus {

Deadlines::Deadlines(const FaultSchedule& schedule, Moment within)
    : within_(within), unrest_(schedule.unrest) {
  std::set<Moment> changes;
  for (const Vertex v : schedule.faulty_vertices()) {
    for (const Incident& incident : schedule.at(v).incidents) changes.insert(incident.at);
  }
  for (const Moment moment : changes) unrest_.add({moment, moment + 1});
}

Moment Deadlines::deadline_from(Moment since) const {
  for (since = unrest_.next_gap_from(since); since != never;) {
    const Moment next = unrest_.next_from(since);
    if (next - since > within_) return since + within_;
    since = unrest_.next_gap_from(next);
  }
  return never;
}

void Deadlines::note(Moment moment, const std::vector<std::string>& unmet) {
  latest_ = moment;
  std::map<std::string, Moment> now;
  for (const std::string& name : unmet) {
    const auto found = deadlines_.find(name);
    now.emplace(name, found != deadlines_.end() ? found->second : deadline_from(moment));
  }
  deadlines_ = std::move(now);
}

Moment Deadlines::next_look() const {
  // Which vertices are correct may have changed by the end of a fault.
  Moment next = unrest_.next_gap_from(unrest_.next_from(std::max<Moment>(latest_, 0)));
  for (const auto& [name, deadline] : deadlines_) next = std::min(next, deadline);
  return next;
}

std::optional<std::string> Deadlines::overdue() const {
  const auto first =
      std::ranges::min_element(deadlines_, {}, [](const auto& it) { return it.second; });
  if (first == deadlines_.end() || first->second > latest_) return std::nullopt;
  return first->first;
}

}  // namespace locus
