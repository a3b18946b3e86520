#include "locus/actors/faults/schedule.hpp"

#include <algorithm>

namespace locus {
namespace {

/// The entry of `key`, one of `keys`, which is made on first use.
template <class Entry>
Entry& entry_for(std::vector<Entry>& entries, std::vector<std::uint32_t>& index, std::uint32_t key,
                 std::uint32_t keys) {
  index.resize(keys);
  if (index[key] == 0) {
    index[key] = static_cast<std::uint32_t>(entries.size());
    entries.emplace_back();
  }
  return entries[index[key]];
}

}  // namespace

VertexFaults& FaultSchedule::edit(Vertex v) {
  empty_ = false;
  if (entry_of_vertex_.empty() || entry_of_vertex_[v] == 0) faulty_vertices_.push_back(v);
  return entry_for(vertices_, entry_of_vertex_, v, graph_->vertex_count());
}

FaultSchedule::ArcFaults& FaultSchedule::edit_arc(Arc arc) {
  empty_ = false;
  return entry_for(arcs_, entry_of_arc_, arc, graph_->arc_count());
}

void FaultSchedule::note_outage(Period period) {
  empty_ = false;
  first_outage_ = std::min(first_outage_, period.start);
}

void FaultSchedule::take_down(Vertex v, Period period) {
  note_outage(period);
  edit(v).down.add(period);
}

void FaultSchedule::cut(Vertex from, Vertex to, Period period) {
  note_outage(period);
  cut_pairs_[{from, to}].add(period);
  if (const auto arc = graph_->find_arc(from, to)) edit_arc(*arc).cut.add(period);
}

void FaultSchedule::part(std::vector<Vertex> side, Period period) {
  note_outage(period);
  std::ranges::sort(side);
  for (const Vertex v : side) {
    for (Arc arc = graph_->first_arc(v); arc < graph_->first_arc(v + 1); ++arc) {
      if (std::ranges::binary_search(side, graph_->head(arc))) continue;
      for (const Arc way : {arc, graph_->reverse(arc)}) edit_arc(way).cut.add(period);
    }
  }
  sides_.push_back({std::move(side), period});
}

void FaultSchedule::withhold(Arc arc, Period period) {
  if (period.end == 0) return;
  // An edge that goes and comes back at once still loses what is on it.
  for (const Arc way : {arc, graph_->reverse(arc)}) {
    edit_arc(way).missing.add(period);
    std::vector<Incident>& incidents = edit(graph_->tail(way)).incidents;
    if (period.start > 0) incidents.push_back({period.start, Incident::Kind::link_down, way});
    if (period.end != never) incidents.push_back({period.end, Incident::Kind::link_up, way});
  }
}

void FaultSchedule::seal() {
  for (VertexFaults& faults : vertices_) {
    std::ranges::sort(faults.incidents);
    std::ranges::sort(faults.reaches);
    std::ranges::stable_sort(faults.told, {}, &VertexFaults::ToldLie::at);
    for (const Incident& incident : faults.incidents) {
      // One that comes before the start wakes nobody.
      if (incident.kind == Incident::Kind::amnesia && incident.at >= faults.down.next_gap_from(0))
        faults.last_amnesia = incident.at;
    }
  }
}

Periods FaultSchedule::cut_between(Vertex from, Vertex to) const {
  const auto found = cut_pairs_.find({from, to});
  Periods periods = found == cut_pairs_.end() ? Periods() : found->second;
  for (const auto& [side, period] : sides_) {
    if (std::ranges::binary_search(side, from) != std::ranges::binary_search(side, to)) {
      periods.add(period);
    }
  }
  return periods;
}

Time FaultSchedule::stretched(Vertex v, Time now, Time length) const {
  for (const auto& [period, factor] : at(v).slowdowns) {
    if (period.contains(now)) {
      length = std::max(length, to_time(static_cast<double>(length) * factor));
    }
  }
  return length;
}

}  // namespace locus
