#include "locus/actors/faults/scenery.hpp"

#include <algorithm>
#include <functional>

namespace locus {

Standing standing_at(const FaultSchedules& schedules, Style style, Vertex v, Moment moment) {
  moment = std::min(moment, never - 1);
  const VertexFaults& faults = schedules.seen_by(style).at(v);
  const bool stopped = faults.stop <= moment;
  // Rounds cannot tell when a vertex that lies for a period of time does so.
  const bool lies_by_time =
      style == Style::rounds && !schedules.timed.at(v).byzantine.all().empty();
  const bool has_lied = !faults.told.empty() && faults.told.front().at <= moment;
  return {.stopped = stopped,
          .down = !stopped && faults.down.contains(moment),
          .byzantine = lies_by_time || has_lied || faults.byzantine.contains(moment),
          .absent = faults.absent.contains(moment)};
}

Scenery::Scenery(const RunSetup& run, const FaultSchedules& schedules, Style style,
                 std::vector<Output> outputs)
    : run_(run),
      schedules_(schedules),
      style_(style),
      incidents_(*run.problem, schedules.seen_by(style),
                 {*run.problem->graph, run.first, run.last}),
      outputs_(std::move(outputs)),
      shown_(outputs_),
      is_changed_(outputs_.size()) {
  run_.ports = incidents_.ports();
  for (const Vertex v : schedules.timed.faulty_vertices()) agenda_.emplace_back(0, v);
  const FaultSchedule& seen = schedules.seen_by(style);
  for (const Vertex v : seen.faulty_vertices()) {
    const VertexFaults& faults = seen.at(v);
    agenda_.insert(agenda_.end(), {{0, v}, {faults.stop, v}});
    if (!faults.told.empty()) agenda_.emplace_back(faults.told.front().at, v);
    for (const Incident& incident : faults.incidents) agenda_.emplace_back(incident.at, v);
    for (const Periods* periods : {&faults.down, &faults.absent, &faults.byzantine}) {
      for (const Period& it : periods->all()) {
        agenda_.insert(agenda_.end(), {{it.start, v}, {it.end, v}});
      }
    }
  }
  std::ranges::sort(agenda_, std::greater());
  if (!agenda_.empty()) standings_.resize(run.last);
}

bool Scenery::set_output(Vertex v, Output output) {
  if (outputs_[v] == output) return false;
  outputs_[v] = std::move(output);
  show(v);
  return true;
}

Scene Scenery::at(Moment moment, double now) {
  moment = std::min(moment, never - 1);
  for (; !agenda_.empty() && agenda_.back().first <= moment; agenda_.pop_back()) {
    update(agenda_.back().second, moment);
  }
  for (const Vertex v : changed_) is_changed_[v] = false;
  changed_before_ = std::exchange(changed_, {});
  return {run_, shown_, standings_, now, edition_, changed_before_};
}

void Scenery::update(Vertex v, Moment moment) {
  ++edition_;
  for (const Incident& incident : incidents_.take(v, moment)) incidents_.apply(v, incident);
  standings_[v] = standing_at(schedules_, style_, v, moment);
  show(v);
}

void Scenery::show(Vertex v) {
  const bool is_hidden = !standings_.empty() && (standings_[v].stopped || standings_[v].absent);
  shown_[v] = is_hidden ? Output() : outputs_[v];
  if (!is_changed_[v]) changed_.push_back(v);
  is_changed_[v] = true;
}

}  // namespace locus
