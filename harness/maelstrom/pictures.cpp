#include "locus/harness/maelstrom/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "locus/harness/maelstrom/services.hpp"
#include "locus/harness/runs/load_report.hpp"
#include "locus/models/histories/verdict.hpp"

namespace locus::maelstrom {
namespace {

/// The topology, and those clients and services that took part. Numbers the events to match.
Graph cast_of(const Plan& plan, std::vector<TraceEvent>& events) {
  const Vertex nodes = plan.node_count();
  GraphLabels labels{.names = plan.names};
  std::map<Vertex, Vertex> places;
  for (Vertex v = 0; v < nodes; ++v) places[v] = v;
  for (const TraceEvent& event : events) places.insert({{event.vertex, 0}, {event.peer, 0}});
  for (auto& [address, place] : places) {
    if (address < nodes) continue;
    place = static_cast<Vertex>(labels.names.size());
    const std::uint32_t client = address - nodes;
    labels.names.push_back(client < plan.all_clients()
                               ? client_name(client)
                               : Services::names.at(client - plan.all_clients()));
  }
  const std::vector<Edge> offered = plan.topology->edges();
  std::set<Edge> edges(offered.begin(), offered.end());
  for (TraceEvent& event : events) {
    event.vertex = places[event.vertex];
    event.peer = places[event.peer];
    if (event.kind != TraceEvent::Kind::packet || event.vertex == event.peer) continue;
    edges.insert({std::min(event.vertex, event.peer), std::max(event.vertex, event.peer)});
  }
  const auto count = static_cast<Vertex>(labels.names.size());
  return {count, {edges.begin(), edges.end()}, std::move(labels)};
}

std::vector<Plot> latency_plots(const Record& record) {
  constexpr std::size_t most_points = 4'000;
  const std::size_t stride = record.operations.size() / most_points + 1;
  std::map<std::string, std::vector<PlotPoint>> points;
  std::map<std::string, std::vector<double>> answered;
  for (const Operation& it : record.operations) {
    const double milliseconds = static_cast<double>(it.call.end - it.call.start) / 1e6;
    if (it.is_answered) answered[it.type].push_back(milliseconds);
    if (it.call.id % stride != 0) continue;
    points[it.is_answered ? it.type : name_of(it.call.outcome)].push_back(
        {static_cast<double>(it.call.start) / 1e9, milliseconds});
  }
  Plot over_time{"Latency of each operation", {"start (s)"}, {"latency (ms)", true}};
  if (stride > 1) over_time.note = fmt::format("One operation in {} is shown.", stride);
  Plot spread{"Latency by percentile", {"percentile"}, {"latency (ms)", true}};
  // Places in the page's palette. Red is kept for what failed, and grey for what is unknown.
  constexpr std::array<std::size_t, 5> calm{0, 2, 3, 6, 8};
  constexpr std::size_t red = 1;
  constexpr std::size_t grey = 9;
  for (auto& [name, series] : points) {
    std::vector<double>& times = answered[name];
    std::size_t colour = calm.at(spread.series.size() % calm.size());
    if (times.empty()) colour = name == name_of(histories::Outcome::unknown) ? grey : red;
    over_time.series.push_back({name, std::move(series), PlotSeries::Style::points, colour});
    if (times.empty()) continue;
    std::ranges::sort(times);
    spread.series.push_back({.name = name, .colour = colour});
    for (std::size_t percent = 0; percent <= 100; percent += 5) {
      spread.series.back().points.push_back(
          {static_cast<double>(percent), times[(times.size() - 1) * percent / 100]});
    }
  }
  return {over_time, spread};
}

}  // namespace

void show_trial(const Plan& plan, Record record, PageContent& page) {
  if (record.events.empty()) return;
  NetworkOptions network = plan.network;
  // The page has one sign for a vertex that does nothing.
  for (const Pause& pause : plan.pauses) {
    network.faults.emplace_back(faults::Crash{pause.vertex, {pause.period}});
  }
  const Graph cast = cast_of(plan, record.events);
  page.show_graph(cast);
  page.show_real_run(cast, *plan.topology, network, record.events, record.wants_events());
  std::vector<Plot> plots = latency_plots(record);
  for (Plot& plot : queue_plots(record.load.series)) plots.push_back(std::move(plot));
  page.show_plots(plots);
}

}  // namespace locus::maelstrom
