#include "locus/harness/page/recorder.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/actors/network/clusters.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/harness/hosting/child_run.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/page/faults_json.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/harness/page/plot_page.hpp"
#include "locus/harness/runs/load_report.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Texts may be long until they take up `roomy_text_bytes`, and are short from then on.
constexpr std::size_t long_text = 2000;
constexpr std::size_t short_text = 240;
constexpr std::size_t roomy_text_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_text_bytes = std::size_t{8} << 20U;
/// A run that has come so far, in either, is long enough for a preview.
constexpr std::uint32_t preview_rounds = 100;
constexpr std::size_t preview_events = 20'000;

/// Ends a rerun early.
struct SeenEnough : Interrupted {
  SeenEnough() : Interrupted("the page has seen enough") {}
};

/// Counts what a protocol sends in each round, where there is no network to trace. For one thread.
class Counted : public Protocol {
 public:
  Counted(const Protocol& protocol, std::vector<RoundTraffic>& rounds)
      : protocol_(protocol), rounds_(rounds) {}

  std::string name() const override { return protocol_.name(); }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override {
    return std::make_unique<Counter>(protocol_.instantiate(setup), rounds_);
  }

 private:
  class Counter : public Program {
   public:
    Counter(std::unique_ptr<Program> program, std::vector<RoundTraffic>& rounds)
        : program_(std::move(program)), rounds_(rounds) {}

    void step(std::span<Round> steps) override {
      program_->step(steps);
      for (const Round& step : steps) {
        for (const Message& message : step.outbox()) {
          if (!message) continue;
          if (rounds_.size() <= step.number()) rounds_.resize(step.number() + 1);
          ++rounds_[step.number()].protocol_messages;
          rounds_[step.number()].protocol_bits += message.bits();
        }
      }
    }
    void restart(Vertex vertex) override { program_->restart(vertex); }
    Output output(Vertex /*vertex*/) override { return {}; }

   private:
    std::unique_ptr<Program> program_;
    std::vector<RoundTraffic>& rounds_;
  };

  const Protocol& protocol_;
  std::vector<RoundTraffic>& rounds_;
};

/// The end stays, since that is where a list grows.
std::string without_middle(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  const auto letter_from = [&](std::size_t at) {
    while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) ++at;
    return at;
  };
  return fmt::format("{}…{}", text.substr(0, letter_from(longest / 2)),
                     text.substr(letter_from(text.size() - longest / 2)));
}

/// Of the trees that carry the signals of β or γ.
Json parents_json(const Graph& graph, const std::vector<ClusterRole>& roles) {
  Json parents = Json::array();
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    Json& parent = parents.emplace_back();
    for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
      if (roles[arc] == ClusterRole::parent) parent = graph.head(arc);
    }
  }
  return parents;
}

template <class... Numbers>
void append(std::string& list, Numbers... numbers) {
  ((list += list.empty() ? "" : ",", list += std::to_string(numbers)), ...);
}

}  // namespace

std::optional<std::string> why_not_drawn(const Graph& graph) {
  if (graph.vertex_count() <= most_drawn_vertices && graph.edge_count() <= most_drawn_edges) {
    return std::nullopt;
  }
  return fmt::format(
      "The animation is off: this graph has {} and {}, and it draws at most {} and {}.",
      counted(graph.vertex_count(), "vertex", "vertices"), counted(graph.edge_count(), "edge"),
      with_commas(most_drawn_vertices), with_commas(most_drawn_edges));
}

Recorder::Recorder(const Protocol& protocol, const Problem& problem, NetworkOptions network,
                   Publish publish)
    : publish_(std::move(publish)),
      graph_(*problem.graph),
      struck_(graph_),
      network_(std::move(network)),
      style_(protocol.style() == Style::rounds ? name_of(network_.synchronizer) : "events"),
      animated_(!why_not_drawn(graph_)),
      reaches_all_(problem.reach_all) {}

Recorder::Recorder(const Graph& graph, const Graph& nodes, NetworkOptions network, Publish publish)
    : publish_(std::move(publish)),
      graph_(graph),
      struck_(nodes),
      network_(std::move(network)),
      style_("events"),
      animated_(!why_not_drawn(graph)),
      is_real_(true) {}

void Recorder::record_real_run(std::span<const TraceEvent> events, bool is_whole) {
  for (const TraceEvent& event : events) record(event);
  if (!is_whole && !cut_at_) cut_at_ = events.back().time;
  publish(is_whole);
}

void Recorder::record(const TraceEvent& event) {
  count(event);
  ++events_;
  if (is_rerun_ && events_ > 4 * most_recorded_events) throw SeenEnough();
  if (!animated_ || cut_at_) return;
  if (owes_preview_ && (events_ > preview_events || last_round_ > preview_rounds)) {
    owes_preview_ = false;
    publish_("preview", recording(event.time));
  }
  if (events_ > most_recorded_events || text_bytes_ > most_text_bytes) {
    cut_at_ = event.time;
  } else {
    keep(event);
  }
}

void Recorder::end(const RunResult& result) {
  if (const auto plots = queue_plots(result.load.series); !plots.empty())
    publish_("plots", plots_json(plots));
  publish(true);
}

void Recorder::rerun(const Protocol& protocol, const Problem& problem, RunOptions options,
                     Monitor& monitor) {
  is_rerun_ = true;
  options.threads = 1;
  options.trace = nullptr;
  if (!animated_ && options.engine == Engine::lockstep) {
    // The command itself may have had a far quicker array form, so this gets a few seconds' work.
    const std::uint32_t affordable =
        200'000'000 / (problem.graph->arc_count() + problem.graph->vertex_count());
    options.max_rounds =
        std::min(options.max_rounds, std::clamp(affordable, 2U, most_plotted_rounds - 1));
    options.checking = {};
    const RunResult result = run_protocol(Counted(protocol, rounds_), problem, options, monitor);
    return publish(result.status != RunStatus::round_limit);
  }
  // A network made for real time may have no delay, which virtual time needs.
  const auto ensure_delay = [](LinkProfile& link) {
    if (link.delay == Duration::zero()) link.delay = default_virtual_delay;
  };
  ensure_delay(network_.link);
  for (LinkProfile& link : network_.arc_links) ensure_delay(link);
  for (LinkOverride& link : network_.overrides) ensure_delay(link.profile);
  for (LinkPeriod& link : network_.periods) ensure_delay(link.profile);
  std::ranges::replace(network_.sites.delays, Duration::zero(), default_virtual_delay);
  const Network network(*problem.graph, network_);
  options.network = &network;
  options.engine = Engine::simulated;
  options.trace = this;
  try {
    run_near_code(protocol, problem, options, network_, monitor);
  } catch (const SeenEnough&) {
    // The round that was under way would look like a drop in traffic.
    if (!rounds_.empty()) rounds_.pop_back();
    publish(false);
  }
}

RoundTraffic& Recorder::traffic_in(std::uint32_t round) {
  if (round >= most_plotted_rounds) {
    has_later_rounds_ = true;
    return unplotted_;
  }
  if (rounds_.size() <= round) rounds_.resize(round + 1);
  return rounds_[round];
}

void Recorder::count(const TraceEvent& event) {
  using enum TraceEvent::Kind;
  if (event.kind != step && event.kind != omit && (event.kind != packet || event.duplicate)) return;
  if (latest_step_.empty()) latest_step_.resize(graph_.vertex_count());
  std::optional<std::uint32_t>& latest = latest_step_[event.vertex];
  // An acknowledgement names no round, so it belongs to the one that its sender is in.
  const std::string_view label = event.label;
  RoundTraffic& round = traffic_in(label == "ack" ? latest.value_or(0) : event.round);
  if (event.kind == step) latest = event.round;
  if (event.kind != packet) {
    const StepLoad load = event.kind == step ? event.load : StepLoad{1, event.payload_bits};
    round.protocol_messages += load.messages;
    round.protocol_bits += load.bits;
  } else if (event.retransmission || label != "data") {
    ++(event.retransmission ? round.retransmitted : round.control_messages);
    round.control_bits += event.bits;
  } else {
    round.control_bits += event.bits - event.payload_bits;
    // In rounds, its step has counted it. A scripted liar takes none.
    if (style_ != "events" && latest && *latest >= event.round) return;
    ++round.protocol_messages;
    round.protocol_bits += event.payload_bits;
  }
}

void Recorder::keep(const TraceEvent& event) {
  last_time_ = event.time;
  if (event.kind == TraceEvent::Kind::step) {
    last_round_ = std::max(last_round_, event.round);
    std::vector<std::string> marks;
    marks.reserve(event.marks.size());
    for (const MarkRecord& it : event.marks)
      marks.push_back(fmt::format(R"(["{}",{}])", name_of(it.mark), it.detail));
    if (!steps_.empty()) steps_ += ',';
    steps_ += fmt::format(
        "[{},{},{},{},{},{:d},[{}]{}]", event.time.count(), event.vertex, event.round,
        text_index(to_json_text(event.value)), text_index(event.state), event.halted,
        join(marks, ","),
        event.waiting_line.empty() ? "" : fmt::format(",{}", text_index(event.waiting_line)));
    if (const std::optional<Cause>& cause = event.cause) {
      append(causes_, text_index(name_of(cause->kind)), cause->peer, text_index(cause->words));
    }
    for (const OperationEvent& it : event.operations) {
      const std::string text = it.result ? shortened(to_json_text(*it.result), 40)
                                         : call_in_words(it.name, it.arguments);
      append(operations_, event.time.count(), event.vertex, it.number, int{it.result.has_value()},
             text_index(text));
    }
  } else if (event.kind == TraceEvent::Kind::packet) {
    const int flags = int{event.retransmission} + 2 * int{event.duplicate} +
                      4 * int{event.corrupted} + 8 * int{event.addressed};
    append(packets_, event.time.count(), (event.arrival - event.time).count(), event.vertex,
           event.peer, event.round, text_index(event.label), text_index(event.payload), event.bits,
           static_cast<int>(event.fate), flags);
  } else if (event.kind == TraceEvent::Kind::omit) {
    append(packets_, event.time.count(), 0, event.vertex, event.peer, event.round,
           text_index("data"), text_index(event.payload), event.payload_bits,
           static_cast<int>(TraceEvent::Fate::lost), 16);
  } else if (event.kind == TraceEvent::Kind::overflow) {
    append(overflows_, event.time.count(), event.peer, event.vertex, event.round,
           text_index(event.payload));
  }
}

std::size_t Recorder::text_index(std::string_view text) {
  const std::size_t longest = text_bytes_ < roomy_text_bytes ? long_text : short_text;
  const auto [place, is_new] =
      text_indices_.try_emplace(without_middle(text, longest), texts_.size());
  if (is_new) {
    texts_.emplace_back(place->first);
    text_bytes_ += place->first.size();
  }
  return place->second;
}

std::string Recorder::recording(std::optional<Duration> cut_at) const {
  Json fields{{"style", style_},
              {"rerun", is_rerun_},
              {"realTime", is_real_},
              {"reachesAll", reaches_all_},
              {"cutAt", cut_at ? Json(cut_at->count()) : Json()},
              {"faults", faults_json(struck_, network_, last_time_.count(), last_round_)},
              {"texts", texts_}};
  if (style_ == "beta") fields["parents"] = parents_json(graph_, spanning_trees(graph_));
  if (style_ == "gamma") fields["parents"] = parents_json(graph_, shallow_clusters(graph_));
  std::string json = with_member(json_line(fields), "causes", '[' + causes_ + ']');
  json = with_member(std::move(json), "overflows", '[' + overflows_ + ']');
  json = with_member(std::move(json), "steps", '[' + steps_ + ']');
  if (!operations_.empty())
    json = with_member(std::move(json), "operations", '[' + operations_ + ']');
  return with_member(std::move(json), "packets", '[' + packets_ + ']');
}

void Recorder::publish(bool whole) {
  if (animated_) publish_("recording", recording(cut_at_));
  if (is_real_) return;
  // The last step of a run seldom sends anything.
  if (rounds_.size() > 1 && rounds_.back().control_bits + rounds_.back().protocol_messages == 0) {
    rounds_.pop_back();
  }
  Json rounds = Json::array();
  for (const RoundTraffic& round : rounds_) {
    rounds.push_back({round.protocol_messages, round.control_messages, round.retransmitted,
                      round.protocol_bits, round.control_bits});
  }
  publish_("traffic",
           json_line({{"whole", whole && !has_later_rounds_}, {"rounds", std::move(rounds)}}));
}

}  // namespace locus
