#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "locus/actors/core/trace.hpp"
#include "locus/harness/output/plot.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/runs/observer.hpp"

namespace locus {

class Recorder;

/// Collects what a page shows of one command while it works: the graph, the events of its first
/// run, sampled frequencies and the outcome. Each becomes a part, the JSON that
/// harness/web/base/data.ts calls Part. Another thread may read the parts meanwhile.
class PageContent final : public RunObserver {
 public:
  PageContent();
  ~PageContent() override;

  void show_graph(const Graph& graph) override;
  /// Only the first is taken. A run on `simulated` is shown as it happens. Any other is run once
  /// more here, to be seen.
  TraceSink* show_run(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                      const NetworkOptions& network, Monitor& monitor) override;
  /// It takes the place of the first run. Only one that did not complete takes its place in turn.
  void show_failure(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                    const NetworkOptions& network, const RunResult& result,
                    Monitor& monitor) override;
  /// From now on the start of a long run is a part of its own.
  void show_previews() { previews_ = true; }
  /// From now on a run that is too large to draw is not recorded, which would make it far slower.
  void skip_undrawn_runs() { skips_undrawn_ = true; }
  /// Only the first is taken, and of a long one only so many rows as a plot can show.
  void show_series(std::span<const SeriesRow> series, bool in_rounds) override;
  /// Only the first is taken.
  void show_sample(std::span<const std::uint32_t> values) override;
  /// Keeps the frequencies at a few dozen counts, and at the last.
  void show_tally(const Judge& judge, std::uint64_t samples, std::uint64_t total) override;

  /// A run of other people's programs, in real time, whose steps are their clients' operations.
  /// `nodes` are the graph's first vertices, which alone meet faults.
  void show_real_run(const Graph& graph, const Graph& nodes, const NetworkOptions& network,
                     std::span<const TraceEvent> events, bool is_whole);
  void show_plots(const std::vector<Plot>& plots);
  /// What the user's code has printed.
  void show_log(std::string_view text);

  /// Whether the command's first run was on `simulated`, and recorded as it went.
  bool was_watched() const { return was_watched_; }
  /// The last part. `fields` say how to get the same result again. Wherever `hidden` occurs in it,
  /// it is left out.
  void show_outcome(Json fields, const Report& report, const std::string& hidden = "");
  /// The same for the run that repeats what a search has found, ahead of the search's own.
  void show_replay(Json fields, const Report& report);

  /// A JSON list of the parts, from the `first` on.
  std::string parts(std::size_t first = 0) const;
  std::size_t part_count() const;
  /// A self-contained page of them all.
  std::string page() const;

 private:
  void add(std::string_view key, std::string_view json);
  void start_recorder(const Protocol& protocol, const Problem& problem,
                      const NetworkOptions& network);

  std::unique_ptr<Recorder> recorder_;
  std::uint32_t shown_sample_ = 0;
  bool was_watched_ = false;
  bool has_failure_ = false;
  bool previews_ = false;
  bool skips_undrawn_ = false;
  bool has_graph_ = false;
  bool has_series_ = false;
  bool has_sample_ = false;
  std::uint64_t next_tally_ = 10;
  mutable std::mutex mutex_;
  std::vector<std::string> parts_;
};

}  // namespace locus
