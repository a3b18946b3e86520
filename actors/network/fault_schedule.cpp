#include "locus/actors/network/fault_schedule.hpp"

#include <set>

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

std::vector<Arc> arcs_cut_by(const Fault& fault, const Graph& graph) {
  std::vector<Arc> arcs;
  if (fault.kind == Fault::Kind::cut) {
    arcs.push_back(graph.find_arc(fault.vertices.at(0), fault.vertices.at(1)).value());
    if (!fault.one_way) arcs.push_back(graph.reverse(arcs[0]));
    return arcs;
  }
  const std::set<Vertex> side(fault.vertices.begin(), fault.vertices.end());
  for (const Vertex v : side) {
    for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
      if (!side.contains(graph.head(arc))) arcs.insert(arcs.end(), {arc, graph.reverse(arc)});
    }
  }
  return arcs;
}

}  // namespace

void Periods::add(Period period) {
  const auto first = std::ranges::lower_bound(periods_, period.start, {}, &Period::end);
  const auto last = std::ranges::upper_bound(periods_, period.end, {}, &Period::start);
  if (first != last) {
    period = {std::min(period.start, first->start), std::max(period.end, std::prev(last)->end)};
  }
  periods_.insert(periods_.erase(first, last), period);
}

FaultSchedule::FaultSchedule(const Graph& graph, const std::vector<Fault>& faults)
    : empty_(faults.empty()) {
  for (const Fault& fault : faults) add(graph, fault);
}

void FaultSchedule::add(const Graph& graph, const Fault& fault) {
  using enum Fault::Kind;
  const Time start = std::min(fault.at.count(), time_horizon);
  const Period period{start,
                      fault.length ? start + std::min(fault.length->count(), time_horizon) : never};
  if (fault.kind != slow && fault.kind != Fault::Kind::byzantine) {
    first_outage_ = std::min(first_outage_, start);
  }
  if (fault.kind == Fault::Kind::cut || fault.kind == partition) {
    for (const Arc arc : arcs_cut_by(fault, graph)) {
      entry_for(cuts_, cut_of_arc_, arc, graph.arc_count()).add(period);
    }
    return;
  }
  VertexFaults& faults =
      entry_for(vertices_, entry_of_vertex_, fault.vertices.at(0), graph.vertex_count());
  if (fault.kind == slow) {
    faults.slowdowns.emplace_back(period, fault.factor);
  } else {
    (fault.kind == crash ? faults.down : faults.byzantine).add(period);
  }
}

Time FaultSchedule::stretched(Vertex v, Time now, Time length) const {
  for (const auto& [period, factor] : at(v).slowdowns) {
    if (period.start <= now && now < period.end) {
      length = std::max(length, to_time(static_cast<double>(length) * factor));
    }
  }
  return length;
}

}  // namespace locus
