#include "locus/harness/checking/story/waiting.hpp"

#include <fmt/core.h>

#include "locus/actors/faults/scenery.hpp"
#include "locus/harness/checking/story/final_complaint.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string condition_of(const RecordedRun& run, Vertex v, const Standing& standing) {
  if (standing.stopped) return " (stopped)";
  if (standing.absent) return " (gone)";
  if (standing.down) return " (down)";
  if (standing.byzantine) return " (Byzantine)";
  const std::vector<std::size_t>& steps = run.steps_of(v);
  return !steps.empty() && run.step(steps.back()).effects.halted ? " (halted)" : "";
}

/// What a vertex waits for is the protocol's secret. These are the likely ones: those who have not
/// answered its last message, or else the neighbours that it has never heard.
std::pair<const char*, std::set<Vertex>> silent_peers(const RecordedRun& run, Vertex v) {
  const auto neighbours = run.request().graph->neighbours(v);
  std::set<Vertex> unheard(neighbours.begin(), neighbours.end());
  std::set<Vertex> asked;
  for (const std::size_t place : run.steps_of(v)) {
    for (const PeerMessage& it : run.step(place).received) {
      unheard.erase(it.peer);
      asked.erase(it.peer);
    }
    for (const PeerMessage& it : run.step(place).effects.sent) asked.insert(it.peer);
  }
  if (asked.empty()) return {"it has heard nothing from", unheard};
  return {"it has had no answer from", asked};
}

/// Those whose output is still what it was at the start, if the checker would not say the same once
/// they had another.
std::vector<Vertex> missed_outputs(const RecordedRun& run) {
  const std::vector<Output>& outputs = run.result()->outputs;
  const auto has_changed = [&](Vertex v) {
    const TraceEvent* first = run.steps_of(v).empty() ? nullptr : run.traced(run.steps_of(v)[0]);
    return outputs[v] != Output() &&
           (first == nullptr || first->value != outputs[v] || first->halted);
  };
  FinalComplaint complaint(run);
  std::vector<Vertex> vertices = complaint.suspects();
  std::erase_if(vertices, has_changed);
  if (vertices.empty()) return vertices;
  Output plausible = 1;
  for (Vertex v = 0; v < outputs.size(); ++v) {
    if (has_changed(v)) plausible = outputs[v];
  }
  for (const Vertex v : std::span(vertices).subspan(1)) complaint.assume(v, plausible);
  return complaint.stands_with(vertices[0], plausible) ? std::vector<Vertex>() : vertices;
}

}  // namespace

std::vector<Waiter> find_waiters(const RecordedRun& run) {
  if (run.in_rounds() || !run.result()) return {};
  const RunResult& result = *run.result();
  std::vector<Vertex> vertices;
  vertices.reserve(result.blocked.size());
  for (const BlockedVertex& blocked : result.blocked) vertices.push_back(blocked.vertex);
  if (result.status == RunStatus::complete && result.complaint && result.contradiction.empty())
    vertices = missed_outputs(run);
  const Graph& graph = *run.request().graph;
  const Network network(graph, run.request().execution.network);
  const auto standing = [&](Vertex v) {
    return standing_at(network.schedules(), Style::events, v, result.end);
  };
  constexpr std::size_t most = 3;
  std::vector<Waiter> waiters;
  for (const Vertex v : vertices) {
    if (run.steps_of(v).empty() || !condition_of(run, v, standing(v)).empty()) continue;
    const auto [lack, peers] = silent_peers(run, v);
    std::vector<std::string> names;
    names.reserve(peers.size());
    for (const Vertex u : peers) names.push_back(graph.name(u) + condition_of(run, u, standing(u)));
    const std::string cause = names.empty() ? "no message or timer comes"
                                            : fmt::format("{} {}", lack, join_first(names, 6));
    const std::size_t last = run.steps_of(v).back();
    const TraceEvent* step = run.traced(last);
    const std::string place =
        step == nullptr || step->waiting_line.empty() ? "" : "; it is at " + step->waiting_line;
    waiters.push_back(
        {v, last, fmt::format("{} is left waiting: {}{}", graph.name(v), cause, place)});
    if (waiters.size() == most) break;
  }
  return waiters;
}

}  // namespace locus
