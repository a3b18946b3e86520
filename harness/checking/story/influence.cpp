#include "locus/harness/checking/story/influence.hpp"

#include <algorithm>
#include <deque>

#include "locus/harness/checking/story/final_complaint.hpp"
#include "locus/harness/checking/story/lone_vertex.hpp"

namespace locus {
namespace {

/// What a vertex might do without. In the event style that is a whole step. In rounds it takes
/// every step, so it is one message, or the restart and notices before a step.
struct Prompt {
  static constexpr std::size_t no_message = ~std::size_t{0};

  std::size_t step = 0;
  std::size_t message = no_message;

  auto operator<=>(const Prompt&) const = default;
};

/// What has been found to matter at one vertex.
struct Duty {
  std::set<Prompt> kept;
  /// By step.
  std::map<std::size_t, std::vector<PeerMessage>> sent;
  /// Steps among those that must invoke and respond as they did.
  std::set<std::size_t> operating;
  bool output = false;
  std::optional<std::size_t> broken_step;
};

bool contains_message(const std::vector<PeerMessage>& all, const PeerMessage& wanted) {
  return std::ranges::any_of(all, [&](const PeerMessage& it) {
    return it.peer == wanted.peer && it.message == wanted.message;
  });
}

class InfluenceFinder {
 public:
  InfluenceFinder(const RecordedRun& run, const Monitor& monitor) : run_(run), monitor_(monitor) {}

  Influence find() {
    const RunResult& result = *run_.result();
    const std::vector<LoggedTurn>& steps = run_.log().turns;
    if (!result.contradiction.empty()) {
      for (const Operation& it : result.contradiction) {
        keep_operations(it.vertex, it.start.turn);
        if (it.result) keep_operations(it.vertex, it.end.turn);
      }
    } else if (result.status == RunStatus::violated || result.complaint) {
      for (const Vertex v : complaint_.emplace(run_).suspects()) open_duty(v).output = true;
    } else if (result.status == RunStatus::protocol_error && !steps.empty()) {
      open_duty(steps.back().vertex).broken_step = steps.size() - 1;
    }
    for (; !agenda_.empty(); agenda_.pop_front()) {
      is_on_agenda_.erase(agenda_.front());
      settle(agenda_.front());
    }
    for (const auto& [v, duty] : duties_) note(v, duty);
    return std::move(influence_);
  }

 private:
  // In calls of a protocol. One that breaks may take its process with it.
  static constexpr std::size_t most_work = 60'000;
  static constexpr std::size_t cost_of_start = 10;
  static constexpr std::size_t cost_of_error = 1000;

  Duty& open_duty(Vertex v) {
    if (is_on_agenda_.insert(v).second) agenda_.push_back(v);
    return duties_[v];
  }

  void keep_operations(Vertex v, std::uint32_t turn) {
    const auto steps = std::ranges::equal_range(
        run_.steps_of(v), turn, {}, [&](std::size_t it) { return run_.step(it).number; });
    if (steps.empty() || run_.traced(steps[0]) == nullptr) return;
    Duty& duty = open_duty(v);
    duty.sent[steps[0]];
    duty.operating.insert(steps[0]);
  }

  bool operates_alike(std::size_t place, const LoneVertex& repeat) const {
    return std::ranges::equal(
        run_.traced(place)->operations, repeat.operations(),
        [](const OperationEvent& first, const OperationEvent& again) {
          return first.result == again.result &&
                 (first.result || (first.name == again.name && first.arguments == again.arguments));
        });
  }

  std::span<const std::size_t> steps_on_duty(Vertex v, const Duty& duty) const {
    const std::vector<std::size_t>& all = run_.steps_of(v);
    if (duty.output || duty.broken_step) return all;
    return {all.begin(), std::ranges::upper_bound(all, duty.sent.rbegin()->first)};
  }

  std::vector<Prompt> prompts_in_doubt(Vertex v, const Duty& duty) const {
    std::vector<Prompt> prompts;
    for (const std::size_t place : steps_on_duty(v, duty)) {
      const LoggedTurn& step = run_.step(place);
      if (!run_.in_rounds()) {
        if (place != run_.steps_of(v).front()) prompts.push_back({place});
        continue;
      }
      for (std::size_t i = 0; i < step.received.size(); ++i) prompts.push_back({place, i});
      if (step.restarts || !step.notices.empty()) prompts.push_back({place});
    }
    std::erase_if(prompts, [&](const Prompt& it) { return duty.kept.contains(it); });
    return prompts;
  }

  /// Delta debugging, from the end: of two events that would do, the earlier has fewer causes.
  void settle(Vertex v) {
    Duty& duty = duties_[v];
    std::vector<Prompt> needed = prompts_in_doubt(v, duty);
    for (std::size_t chunk = needed.size(); chunk > 0; chunk = chunk == 1 ? 0 : (chunk + 1) / 2) {
      for (std::size_t end = needed.size(); end > 0 && work_ < most_work;) {
        const std::size_t begin = end - std::min(chunk, end);
        std::vector<Prompt> fewer = needed;
        fewer.erase(fewer.begin() + begin, fewer.begin() + end);
        if (suffices(v, duty, fewer)) needed = std::move(fewer);
        end = begin;
      }
    }
    duty.kept.insert(needed.begin(), needed.end());
    for (const Prompt& prompt : needed) ask_for_source(prompt);
  }

  const PeerMessage* message_of(const Prompt& prompt) const {
    const std::vector<PeerMessage>& received = run_.step(prompt.step).received;
    const std::size_t place = run_.in_rounds() ? prompt.message : 0;
    return place < received.size() ? &received[place] : nullptr;
  }

  void ask_for_source(const Prompt& prompt) {
    const PeerMessage* received = message_of(prompt);
    const auto source = received != nullptr ? run_.source(prompt.step, *received) : std::nullopt;
    if (!source) return;
    open_duty(received->peer)
        .sent[*source]
        .push_back({run_.step(prompt.step).vertex, received->message, std::nullopt});
  }

  /// The step as it would be with only these prompts; nothing if it would not be taken.
  std::optional<LoggedTurn> reduced(std::size_t place, const std::set<Prompt>& prompts) const {
    const LoggedTurn& whole = run_.step(place);
    if (!run_.in_rounds()) {
      const bool is_taken = prompts.contains({place}) || !run_.step_before(place);
      return is_taken ? std::optional(whole) : std::nullopt;
    }
    LoggedTurn step = whole;
    step.received.clear();
    for (std::size_t i = 0; i < whole.received.size(); ++i) {
      if (prompts.contains({place, i})) step.received.push_back(whole.received[i]);
    }
    if (!prompts.contains({place})) {
      step.restarts = false;
      step.notices.clear();
    }
    return step;
  }

  /// Whether the vertex does its duty with these prompts beside those that it keeps anyway.
  bool suffices(Vertex v, const Duty& duty, const std::vector<Prompt>& others) {
    monitor_.check();
    std::set<Prompt> prompts = duty.kept;
    prompts.insert(others.begin(), others.end());
    LoneVertex repeat(run_, v);
    work_ += cost_of_start;
    for (const std::size_t place : steps_on_duty(v, duty)) {
      std::optional<LoggedTurn> step = reduced(place, prompts);
      const auto owed = duty.sent.find(place);
      if (!step || repeat.ignores(*step)) {
        if (owed != duty.sent.end() || place == duty.broken_step) return false;
        continue;
      }
      if (!repeat.take(*step)) return false;
      work_ += step->error ? cost_of_error : 1;
      const auto is_sent = [&](const auto& it) { return contains_message(step->effects.sent, it); };
      if (const LoggedTurn& first = run_.step(place); place == duty.broken_step) {
        // Without an error of its own, the step broke a rule by what it sent.
        return step->error == first.error && std::ranges::all_of(first.effects.sent, is_sent);
      }
      if (step->error || (duty.operating.contains(place) && !operates_alike(place, repeat)))
        return false;
      if (owed != duty.sent.end() && !std::ranges::all_of(owed->second, is_sent)) return false;
    }
    return !duty.output || keeps_complaint(v, repeat);
  }

  bool keeps_complaint(Vertex v, LoneVertex& repeat) {
    Output output;
    try {
      output = repeat.output();
    } catch (const ProtocolFailure&) {
      work_ += cost_of_error;
      return false;
    }
    work_ += cost_of_start + run_.request().graph->vertex_count() / 8;
    if (!complaint_->stands_with(v, output)) return false;
    complaint_->assume(v, std::move(output));
    return true;
  }

  void note(Vertex v, const Duty& duty) {
    for (const Prompt& prompt : duty.kept) {
      StepInfluence& step = influence_[prompt.step];
      if (message_of(prompt) != nullptr)
        step.received.insert(run_.in_rounds() ? prompt.message : 0);
    }
    for (const auto& [place, sent] : duty.sent) influence_[place].sent = sent;
    if (duty.broken_step) influence_[*duty.broken_step];
    // In the event style, the step that made an output is among those kept, unless it is the first.
    if (!duty.output || (!run_.in_rounds() && !duty.kept.empty())) return;
    if (complaint_->stands_with(v, Output())) return;
    const std::vector<std::size_t>& steps = run_.steps_of(v);
    const auto has_final_output = [&](std::size_t place) {
      const TraceEvent* event = run_.traced(place);
      return event != nullptr && event->value == run_.result()->outputs[v];
    };
    const auto since = std::find_if_not(steps.rbegin(), steps.rend(), has_final_output).base();
    if (since != steps.end()) influence_[run_.in_rounds() ? *since : steps.front()];
  }

  const RecordedRun& run_;
  const Monitor& monitor_;
  std::optional<FinalComplaint> complaint_;
  std::map<Vertex, Duty> duties_;
  std::deque<Vertex> agenda_;
  std::set<Vertex> is_on_agenda_;
  std::size_t work_ = 0;
  Influence influence_;
};

}  // namespace

Influence find_influence(const RecordedRun& run, const Monitor& monitor) {
  return InfluenceFinder(run, monitor).find();
}

Influence every_step(const RecordedRun& run) {
  Influence all;
  for (std::size_t place = 0; place < run.log().turns.size(); ++place) {
    all[place].sent = run.step(place).effects.sent;
    for (std::size_t i = 0; i < run.step(place).received.size(); ++i) all[place].received.insert(i);
  }
  return all;
}

Influence last_chain(const RecordedRun& run) {
  constexpr std::size_t links = 8;
  Influence chain;
  if (run.log().turns.empty()) return chain;
  for (std::optional place = run.log().turns.size() - 1; place && chain.size() < links;) {
    StepInfluence& link = chain[*place];
    const std::vector<PeerMessage>& received = run.step(*place).received;
    if (received.empty()) {
      place = run.step_before(*place);
    } else {
      link.received.insert(0);
      place = run.source(*place, received[0]);
    }
  }
  return chain;
}

}  // namespace locus
