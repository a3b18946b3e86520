#include "locus/harness/page/faults_json.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

namespace locus {
namespace {

Json spell_json(const char* kind, const When& when, const std::vector<Vertex>& vertices) {
  return {{"kind", kind},
          {"byRound", when.by_round},
          {"from", when.period.start},
          {"until", when.period.end != never ? Json(when.period.end) : Json()},
          {"vertices", vertices}};
}

void add_faults(Json& all, const Graph& graph, const std::vector<Fault>& faults) {
  const auto add = [&](const char* kind, const When& when, const std::vector<Vertex>& at) -> Json& {
    return all.emplace_back(spell_json(kind, when, at));
  };
  const ForEachKind resolve{
      [&](const faults::Crash& it) { add(it.kind, it.when, {it.vertex})["amnesia"] = it.amnesia; },
      [&](const OneOf<faults::Stop, faults::Slow, faults::Byzantine, faults::Corrupt> auto& it) {
        add(it.kind, it.when, {it.vertex});
      },
      [&](const faults::Lie& it) {
        add("byzantine", {{it.when.period.start, never}, it.when.by_round}, {it.from});
      },
      [&](const faults::Cut& it) {
        add("cut", it.when, {it.from})["to"] = {it.to};
        if (!it.one_way) add("cut", it.when, {it.to})["to"] = {it.from};
      },
      [&](const faults::Partition& it) {
        std::vector<Vertex> rest(graph.vertex_count());
        std::iota(rest.begin(), rest.end(), 0);
        std::erase_if(rest, [&](Vertex v) { return std::ranges::count(it.side, v) > 0; });
        const bool is_smaller = it.side.size() <= rest.size();
        add("cut", it.when, it.side)
            .update({{"to", rest}, {"side", is_smaller ? "smaller" : "larger"}});
        add("cut", it.when, rest)
            .update({{"to", it.side}, {"side", is_smaller ? "larger" : "smaller"}});
      },
      // The page shows no clocks.
      [](const faults::Skew&) {}};
  for (const BasicFault& part : parts_of(faults, graph)) std::visit(resolve, part);
}

}  // namespace

Json faults_json(const Graph& graph, const NetworkOptions& network, Time last_time,
                 std::uint32_t last_round) {
  Json all = Json::array();
  add_faults(all, graph, network.faults);
  const Changes& changes = network.changes;
  if (changes.empty()) return all;

  FaultSchedules schedules(graph);
  locus::apply(changes, graph, schedules);
  const FaultSchedule& schedule = changes.by_round ? schedules.by_round : schedules.timed;
  const Moment last = changes.by_round ? Moment{last_round} : last_time;
  const auto add = [&](const char* kind, const Periods& periods, const std::vector<Vertex>& ends) {
    for (const Period& period : periods.all()) {
      if (period.start <= last) all.push_back(spell_json(kind, {period, changes.by_round}, ends));
    }
  };
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    add("absent", schedule.at(v).absent, {v});
    for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
      if (v < graph.head(arc)) add("missing", schedule.missing(arc), {v, graph.head(arc)});
    }
  }
  return all;
}

}  // namespace locus
