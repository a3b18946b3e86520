#include "locus/harness/page/page_content.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <nlohmann/json.hpp>

#include "locus/harness/output/safe_text.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/harness/page/plot_page.hpp"
#include "locus/harness/page/recorder.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/unicode.hpp"
#include "locus/models/statistics/judge.hpp"

namespace locus {
namespace {

/// The attributes that a page lays a graph out by.
Json places_json(const Graph& graph) {
  Json places = Json::object();
  for (const auto& [name, values] : graph.vertex_attributes()) {
    const std::string key = lower_case(name);
    for (const char* wanted : {"x", "y", "pos.x", "pos.y", "lat", "lon", "long", "lng", "latitude",
                               "longitude", "gadget", "side"}) {
      if (key == wanted) places[key] = values;
    }
  }
  return places;
}

/// What the file calls each vertex besides its name. Empty if it gives no labels.
std::vector<std::string> captions_of(const Graph& graph) {
  std::vector<std::string> captions;
  for (const auto& [alias, v] : graph.labels().aliases) {
    // These aliases are only other spellings of the name.
    const std::string name = composed(graph.name(v));
    if (name == alias || name.starts_with("id:" + alias)) continue;
    captions.resize(graph.vertex_count());
    captions[v] = alias;
  }
  return captions;
}

std::string outcome_line(Json fields, const Report& report) {
  fields.update({{"status", static_cast<int>(report.status())},
                 {"summary", report.summary()},
                 {"result", report.json()}});
  return json_line(fields);
}

}  // namespace

PageContent::PageContent() = default;
PageContent::~PageContent() = default;

void PageContent::show_graph(const Graph& graph) {
  if (std::exchange(has_graph_, true)) return;
  if (const auto reason = why_not_drawn(graph)) return add("undrawn", json_string(*reason));
  std::vector<std::string> names(graph.vertex_count());
  for (Vertex v = 0; v < names.size(); ++v) names[v] = graph.name(v);
  Json edges = Json::array();
  for (const Edge& edge : graph.edges()) edges.push_back({edge.from, edge.to});
  add("graph", json_line({{"names", names},
                          {"labels", captions_of(graph)},
                          {"edges", std::move(edges)},
                          {"attributes", places_json(graph)}}));
}

void PageContent::start_recorder(const Protocol& protocol, const Problem& problem,
                                 const NetworkOptions& network) {
  if (!problem.arc_ports.empty() && !why_not_drawn(*problem.graph))
    add("ports", json_line(problem.arc_ports));
  recorder_ = std::make_unique<Recorder>(
      protocol, problem, network,
      [this](std::string_view key, std::string_view json) { add(key, json); });
}

TraceSink* PageContent::show_run(const Protocol& protocol, const Problem& problem,
                                 const RunOptions& options, const NetworkOptions& network,
                                 Monitor& monitor) {
  if (recorder_) return nullptr;
  shown_sample_ = options.sample;
  was_watched_ = options.engine == Engine::simulated && options.trace == nullptr;
  if (skips_undrawn_ && why_not_drawn(*problem.graph)) return nullptr;
  start_recorder(protocol, problem, network);
  if (previews_) recorder_->promise_preview();
  if (was_watched_) return recorder_.get();
  recorder_->rerun(protocol, problem, options, monitor);
  return nullptr;
}

void PageContent::show_failure(const Protocol& protocol, const Problem& problem,
                               const RunOptions& options, const NetworkOptions& network,
                               const RunResult& result, Monitor& monitor) {
  // A run that has used up its time would do so again.
  if (result.status == RunStatus::out_of_time) return;
  if (std::exchange(has_failure_, true) && result.status == RunStatus::complete) return;
  add("failing", std::to_string(options.sample));
  if (options.sample == shown_sample_) return;
  has_series_ = false;
  start_recorder(protocol, problem, network);
  recorder_->rerun(protocol, problem, options, monitor);
}

void PageContent::show_series(std::span<const SeriesRow> series, bool in_rounds) {
  constexpr std::size_t most_rows = 2000;
  if (series.size() < 2 || std::exchange(has_series_, true)) return;
  const std::size_t stride = (series.size() + most_rows - 1) / most_rows;
  Json measures = Json::object();
  for (std::size_t row = 0; row < series.size(); ++row) {
    if (row % stride != 0 && row + 1 < series.size()) continue;
    for (const auto& [name, value] : series[row].measures) {
      measures[name].push_back(Json{{"x", series[row].now}, {"y", value}});
    }
  }
  Json named = Json::array();
  for (const auto& [name, points] : measures.items())
    named.push_back({{"name", name}, {"points", points}});
  add("measures",
      json_line(Json{{"inRounds", in_rounds}, {"stride", stride}, {"series", std::move(named)}}));
}

void PageContent::show_sample(std::span<const std::uint32_t> values) {
  if (std::exchange(has_sample_, true) || values.size() > most_drawn_edges) return;
  add("sample", json_line(std::vector(values.begin(), values.end())));
}

void PageContent::show_tally(const Judge& judge, std::uint64_t samples, std::uint64_t total) {
  if (samples != next_tally_ && samples != total) return;
  // 10, 15, 20, 30, 50, 70, 100, 150 and so on.
  std::uint64_t scale = 1;
  while (scale * 100 <= samples) scale *= 10;
  for (const std::uint64_t round : {100, 70, 50, 30, 20, 15}) {
    if (round * scale > samples) next_tally_ = round * scale;
  }
  constexpr std::size_t most_bars = 40;
  Json rows = Json::array();
  for (const Frequency& row : judge.frequencies(most_bars)) {
    rows.push_back({{"label", row.label},
                    {"exact", row.exact},
                    {"sampled", row.sampled},
                    {"states", row.states}});
  }
  add("tally", json_line({{"samples", samples}, {"rows", std::move(rows)}}));
}

void PageContent::show_real_run(const Graph& graph, const Graph& nodes,
                                const NetworkOptions& network, std::span<const TraceEvent> events,
                                bool is_whole) {
  Recorder(graph, nodes, network, [this](std::string_view key, std::string_view json) {
    add(key, json);
  }).record_real_run(events, is_whole);
}

void PageContent::show_plots(const std::vector<Plot>& plots) {
  add("plots", plots_json(plots));
}

void PageContent::show_log(std::string_view text) {
  if (!text.empty()) add("log", json_string(printable_lines(text)));
}

void PageContent::show_outcome(Json fields, const Report& report, const std::string& hidden) {
  std::string outcome = outcome_line(std::move(fields), report);
  if (!hidden.empty()) boost::algorithm::erase_all(outcome, hidden);
  add("outcome", outcome);
}

void PageContent::show_replay(Json fields, const Report& report) {
  add("replay", outcome_line(std::move(fields), report));
}

std::size_t PageContent::part_count() const {
  const std::lock_guard lock(mutex_);
  return parts_.size();
}

std::string PageContent::parts(std::size_t first) const {
  const std::lock_guard lock(mutex_);
  return fmt::format("[{}]",
                     fmt::join(std::span(parts_).subspan(std::min(first, parts_.size())), ","));
}

std::string PageContent::page() const {
  return page_with(with_member(json_line({{"kind", "report"}}), "parts", parts()));
}

void PageContent::add(std::string_view key, std::string_view json) {
  std::string part = fmt::format(R"({{"{}":{}}})", key, json);
  const std::lock_guard lock(mutex_);
  parts_.push_back(std::move(part));
}

}  // namespace locus
