#include "locus/harness/checking/story/story.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/checking/story/step_words.hpp"
#include "locus/harness/checking/story/waiting.hpp"
#include "locus/harness/inputs/fault_text.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/runs/audit.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Of faults, changes and losses: up to so many are told without asking whom they concern.
constexpr std::size_t a_handful = 6;

/// A script may drop a message that this fault lets the network lose: nobody sends it again for a
/// sender that has stopped, or on a raw link for a receiver that is down.
bool explains(const Fault& fault, const TraceEvent& loss, const Scenario& request) {
  const NetworkOptions& network = request.execution.network;
  if (network.script.empty() || loss.fate == TraceEvent::Fate::cut) return false;
  const std::optional<Vertex> failing = failing_vertex_of(fault);
  if (has_part<faults::Stop>({&fault, 1}, *request.graph)) return failing == loss.vertex;
  return has_part<faults::Crash>({&fault, 1}, *request.graph) && failing == loss.peer &&
         network.links == LinkMode::raw && when_of(fault).period.end > loss.time.count();
}

/// One who says only what a script has it say. The rest is its silence, and no loss.
std::optional<Vertex> scripted_traitor(const Fault& fault) {
  const auto* it = std::get_if<faults::Byzantine>(&fault);
  return it != nullptr && it->lies == Lies::scripted ? std::optional(it->vertex) : std::nullopt;
}

/// Those without which the run would not end as it does, if they are few enough to try.
std::vector<Fault> faults_with_influence(const RecordedRun& run, const Protocol& protocol,
                                         const Monitor& monitor) {
  constexpr std::size_t most_tried = 32;
  Scenario request = run.request();
  std::vector<Fault>& faults = request.execution.network.faults;
  if (!run.result() || faults.size() > most_tried) return faults;
  // Leaving a fault out may make a run endless.
  request.execution.limits.max_messages = request.execution.limits.max_messages.value_or(
      1000 + 10 * run.result()->cost.traffic.protocol_messages);
  request.execution.max_rounds =
      std::min(request.execution.max_rounds, 1000 + 10 * run.result()->cost.rounds);
  for (std::size_t i = faults.size(); i-- > 0;) {
    const Fault fault = faults[i];
    if (scripted_traitor(fault) || std::ranges::any_of(run.losses(), [&](const TraceEvent& loss) {
          return explains(fault, loss, request);
        }))
      continue;
    faults.erase(faults.begin() + i);
    const RunResult without = simulate(request, protocol, monitor);
    if (without.error != run.result()->error || without.complaint != run.result()->complaint) {
      faults.insert(faults.begin() + i, fault);
    }
  }
  return faults;
}

class StoryWriter {
 public:
  explicit StoryWriter(const RecordedRun& run) : run_(run), graph_(*run.request().graph) {
    if (!run.result()) return;
    for (const BlockedVertex& blocked : run.result()->blocked) involved_.insert(blocked.vertex);
  }

  void add_steps(const Influence& influence) {
    Duration latest{};
    for (const auto& [place, parts] : influence) {
      const LoggedTurn& step = run_.step(place);
      const TraceEvent* event = run_.traced(place);
      latest = event != nullptr ? event->time : std::max(latest, step.now);
      StoryLine line{.vertex = step.vertex, .time = latest};
      (run_.in_rounds() ? line.round : line.turn) = step.number;
      line.text = describe_step(run_, place, parts);
      for (const std::size_t i : parts.received) {
        if (const auto source = run_.source(place, step.received[i]))
          line.causes.push_back(*source);
      }
      involved_.insert(step.vertex);
      entries_.push_back({std::move(line), place});
    }
  }

  void add_faults(const std::vector<Fault>& faults) {
    for (const Fault& fault : faults) {
      const std::vector<Vertex> vertices = vertices_of(fault);
      const When when = when_of(fault);
      if (is_after_end(when)) continue;
      if (faults.size() > 5 * a_handful && !involves_any(vertices)) continue;
      struck_.insert(vertices.begin(), vertices.end());
      add(StoryLine::Kind::fault, vertices.empty() ? 0 : vertices[0], when,
          "FAULT " + describe_fault(fault, graph_));
      // A vertex that stops in a round takes its step first.
      entries_.back().is_late = when.by_round && has_part<faults::Stop>({&fault, 1}, graph_);
    }
  }

  void add_changes(const Changes& changes) {
    for (const Change& change : changes.list) {
      std::vector<Vertex> vertices = change.others;
      vertices.push_back(change.vertex);
      const When when{{change.at, never}, changes.by_round};
      if (is_after_end(when) || (changes.list.size() > a_handful && !involves_any(vertices)))
        continue;
      struck_.insert(vertices.begin(), vertices.end());
      add(StoryLine::Kind::change, change.vertex, when,
          "CHANGE " + describe_change(change, graph_));
    }
  }

  /// Comes late, since it asks whom the other lines concern.
  void add_losses() {
    std::vector<TraceEvent> losses = run_.losses();
    std::erase_if(losses, [&](const TraceEvent& loss) {
      const std::vector<Fault>& faults = run_.request().execution.network.faults;
      if (std::ranges::count(faults, loss.vertex, scripted_traitor) > 0) return true;
      if (is_after_end(when_lost(loss))) return true;
      if (loss.fate == TraceEvent::Fate::receiver_down) return !involved_.contains(loss.peer);
      return loss.fate != TraceEvent::Fate::lost && !struck_.contains(loss.vertex) &&
             !struck_.contains(loss.peer);
    });
    if (losses.size() > a_handful) {
      std::erase_if(losses, [&](const TraceEvent& loss) { return !involved_.contains(loss.peer); });
      losses.resize(std::min(losses.size(), a_handful));
    }
    for (const TraceEvent& loss : losses) {
      add(StoryLine::Kind::loss, loss.peer, when_lost(loss), describe_loss(loss, graph_));
    }
  }

  void open_loop(Moment start) {
    add(StoryLine::Kind::loop, 0, {{start, never}, run_.in_rounds()},
        "LOOP from here on, again and again:");
  }

  void add_waiters(const std::vector<Waiter>& waiters) {
    Duration end = run_.result() ? run_.result()->cost.virtual_time : Duration();
    for (const Entry& entry : entries_) end = std::max(end, entry.line.time.value_or(end));
    for (const Waiter& it : waiters) add(StoryLine::Kind::wait, it.vertex, When::at(end), it.words);
  }

  std::vector<StoryLine> lines() && {
    std::ranges::stable_sort(entries_, {}, [&](const Entry& entry) {
      const StoryLine& line = entry.line;
      // Among rounds, the faults by time come first.
      const Moment moment = !run_.in_rounds() ? line.time->count()
                            : line.round      ? Moment{*line.round}
                                              : -1;
      return std::tuple(moment, entry.is_late, line.kind);
    });
    std::map<std::size_t, std::size_t> line_of_step;
    std::vector<StoryLine> lines;
    lines.reserve(entries_.size());
    for (Entry& entry : entries_) {
      if (entry.step) line_of_step[*entry.step] = lines.size();
      std::vector<std::size_t>& causes = lines.emplace_back(std::move(entry.line)).causes;
      std::erase_if(causes, [&](std::size_t step) { return !line_of_step.contains(step); });
      for (std::size_t& cause : causes) cause = line_of_step[cause];
    }
    return lines;
  }

 private:
  /// The causes of its line are still places in the log.
  struct Entry {
    StoryLine line;
    std::optional<std::size_t> step;
    bool is_late = false;
  };

  When when_lost(const TraceEvent& loss) const {
    if (run_.in_rounds()) return When::in_round(loss.round);
    const Duration time = std::max(loss.time, loss.arrival);
    for (const Fault& fault : run_.request().execution.network.faults) {
      if (explains(fault, loss, run_.request()))
        return When::at(std::max(time, Duration(when_of(fault).period.start)));
    }
    return When::at(time);
  }

  bool is_after_end(const When& when) const {
    return run_.result() && run_.result()->status == RunStatus::violated &&
           when.by_round == run_.in_rounds() && when.period.start > run_.result()->end;
  }

  bool involves_any(const std::vector<Vertex>& vertices) const {
    return std::ranges::any_of(vertices, [&](Vertex v) { return involved_.contains(v); });
  }

  void add(StoryLine::Kind kind, Vertex v, const When& when, std::string text) {
    StoryLine line{.kind = kind, .vertex = v, .text = std::move(text)};
    if (when.by_round) {
      line.round = static_cast<std::uint32_t>(when.period.start);
    } else {
      line.time = Duration(when.period.start);
    }
    entries_.push_back({std::move(line), std::nullopt});
  }

  const RecordedRun& run_;
  const Graph& graph_;
  std::vector<Entry> entries_;
  /// Those who take a step of the story or are blocked, and those whom its faults concern.
  std::set<Vertex> involved_;
  std::set<Vertex> struck_;
};

Json story_line_as_json(const StoryLine& line, const Graph& graph) {
  constexpr std::array kinds{"loop", "fault", "change", "step", "loss", "wait"};
  Json json{{"kind", kinds.at(static_cast<std::size_t>(line.kind))},
            {"vertex", graph.name(line.vertex)}};
  if (line.time) json["time_ns"] = line.time->count();
  if (line.round) json["round"] = *line.round;
  if (line.turn) json["turn"] = *line.turn;
  json["text"] = line.text;
  json["causes"] = line.causes;
  return json;
}

std::string story_heading(const Story& story) {
  if (story.has_loop) return "a beginning, and a loop that a fair run can repeat for ever";
  if (story.is_endless) return "the run does not end; this is a stretch of one chain of its steps";
  if (story.steps == 0) return "the run has too many steps to follow; these are its faults";
  const auto told = static_cast<std::size_t>(
      std::ranges::count(story.lines, StoryLine::Kind::step, &StoryLine::kind));
  if (told == 0) return "no step is to blame: something that had to happen never did";
  return fmt::format("{} of {} led to the failure", with_commas(told),
                     counted(story.steps, "step"));
}

}  // namespace

std::optional<Story> tell_story(const Scenario& request, bool is_endless, const Monitor& monitor) {
  const std::shared_ptr<const Protocol> protocol = request.quiet_protocol();
  Story story{.is_endless = is_endless};
  const RecordedRun run(request, *protocol, story.is_endless ? 500 : 100'000, monitor);
  const std::optional<RunResult>& result = run.result();
  if (result && result->status == RunStatus::complete && !result->complaint) return std::nullopt;
  if (result) {
    story.steps = run.log().turns.size();
    story.outputs = result->outputs;
  }

  StoryWriter writer(run);
  const std::vector<Waiter> waiters = find_waiters(run);
  if (story.is_endless) {
    writer.add_steps(last_chain(run));
  } else if (result) {
    Influence influence = find_influence(run, monitor);
    for (const Waiter& it : waiters) {
      StepInfluence& last = influence[it.last_step];
      if (!run.step(it.last_step).received.empty()) last.received.insert(0);
    }
    writer.add_steps(influence);
  }
  writer.add_faults(faults_with_influence(run, *protocol, monitor));
  writer.add_changes(request.execution.network.changes);
  writer.add_losses();
  writer.add_waiters(waiters);
  story.lines = std::move(writer).lines();
  return story;
}

void warn_of_hidden_state(Report& report, const Scenario& request) {
  report.line("warning",
              "a fresh run ends otherwise, so the protocol has hidden state or randomness; "
              "locus run --audit looks for it" +
                  set_order_hint(request.execution.runtime));
}

Story tell_loop(Scenario request, Period loop, const Monitor& monitor) {
  const Protocol& protocol = *request.task.protocol;
  request.checking = {};
  request.execution.max_rounds = no_limit;
  if (protocol.style() == Style::rounds) {
    request.execution.limits.last_round = static_cast<std::uint32_t>(loop.end - 1);
  } else {
    request.execution.limits.end_time = loop.end - 1;
  }
  const RecordedRun run(request, protocol, 100'000, monitor);
  StoryWriter writer(run);
  writer.add_steps(every_step(run));
  writer.add_faults(request.execution.network.faults);
  writer.add_changes(request.execution.network.changes);
  writer.add_losses();
  writer.open_loop(loop.start);
  return {.lines = std::move(writer).lines(), .steps = run.log().turns.size(), .has_loop = true};
}

void report_story(Report& report, const Story& story, const Graph& graph) {
  Json& lines = report.json()["story"] = Json::array();
  for (const StoryLine& line : story.lines) lines.push_back(story_line_as_json(line, graph));

  // The end says most, so the steps of a long story's beginning are left to the JSON.
  constexpr std::size_t most_shown = 40;
  const std::size_t first_step = story.lines.size() - std::min(story.lines.size(), most_shown);
  report.line("story", story_heading(story));
  std::size_t hidden = 0;
  for (std::size_t i = 0; i < story.lines.size(); ++i) {
    const StoryLine& line = story.lines[i];
    if (i < first_step && (line.kind == StoryLine::Kind::step || i - hidden >= most_shown)) {
      ++hidden;
      continue;
    }
    const std::string when = line.round ? fmt::format("round {}", *line.round)
                                        : fmt::format("{:.6g}ms", to_milliseconds(*line.time));
    report.line("", fmt::format("{:<10} {}", when, printable(line.text)));
  }
  if (hidden > 0)
    report.line("", fmt::format("--json has {} more", counted(hidden, "earlier line")));
}

}  // namespace locus
