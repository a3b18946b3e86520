#include "locus/actors/engines/watch.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "locus/actors/network/network.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

Scenery scenery_of(const RunInput& input, std::vector<Output> outputs) {
  return {input.setup(0, input.graph().vertex_count()), input.options.network->schedules(),
          input.protocol.style(), std::move(outputs)};
}

double as_shown(Moment moment, bool in_rounds) {
  return static_cast<double>(moment) / (in_rounds ? 1 : 1e9);
}

std::string in_words(Moment moment, bool in_rounds) {
  return in_rounds ? fmt::format("after round {}", moment)
                   : fmt::format("at {}ms", static_cast<double>(moment) / 1e6);
}

/// When a run ended, also if it did so by running out of events.
Moment last_moment(const RunResult& result) {
  return result.end == never ? result.cost.virtual_time.count() : result.end;
}

}  // namespace

Watch::Watch(const RunInput& input)
    : checking_(input.options.checking),
      duties_(checking_.checker->duties()),
      in_rounds_(input.protocol.style() == Style::rounds),
      inspector_(checking_.checker->inspect()),
      scenery_(scenery_of(input, std::vector<Output>(input.graph().vertex_count()))),
      limits_(input.options.limits),
      is_awaited_(input.graph().vertex_count()) {
  if (checking_.within != never) {
    deadlines_.emplace(input.options.network->schedules().seen_by(input.protocol.style()),
                       checking_.within);
  }
  if (in_rounds_) checking_.every = std::max<Moment>(checking_.every, 1);
  if (checking_.every == 0 || !duties_.measure) next_measurement_ = never;
  for (Vertex v = 0; v < is_awaited_.size(); ++v) {
    is_awaited_[v] = in_rounds_ || !input.options.network->faults().down(v).contains(0);
    awaited_ += is_awaited_[v] ? 1 : 0;
    if (in_rounds_ || !duties_.invariant) continue;
    const VertexFaults& faults = input.options.network->faults().at(v);
    for (const Incident& incident : faults.incidents) last_struck_[incident.at] = v;
    for (const Period& spell : faults.down.all()) last_struck_[spell.end] = v;
  }
}

void Watch::created(Vertex v, Output output) {
  const std::scoped_lock lock(mutex_);
  scenery_.set_output(v, std::move(output));
}

void Watch::stepped(Vertex v, std::uint32_t round, std::optional<Output> output, bool is_last) {
  const std::scoped_lock lock(mutex_);
  if (failure_) throw RunFailure(*failure_);
  const auto ahead = static_cast<std::size_t>(round - latest_ - 1);
  if (open_rounds_.size() <= ahead) open_rounds_.resize(ahead + 1);
  OpenRound& open = open_rounds_[ahead];
  ++open.steps;
  open.last_steps += is_last ? 1 : 0;
  if (output) open.outputs.emplace_back(v, std::move(*output));

  while (!open_rounds_.empty() && open_rounds_.front().steps == awaited_) {
    for (auto& [vertex, value] : open_rounds_.front().outputs) {
      scenery_.set_output(vertex, std::move(value));
    }
    awaited_ -= open_rounds_.front().last_steps;
    open_rounds_.pop_front();
    hold_invariant(++latest_);
    if (deadlines_) hold_deadlines(latest_);
    pass_time(latest_ + 1);
  }
}

void Watch::reacted(Vertex v, Time now, Stimulus::Kind cause, Output output) {
  const std::scoped_lock lock(mutex_);
  if (failure_) throw RunFailure(*failure_);
  using enum Stimulus::Kind;
  const bool is_ordinary = cause == message || cause == receive || cause == timer;
  const auto struck = last_struck_.find(now);
  const bool is_early = is_ordinary && struck != last_struck_.end() && v < struck->second;
  if (now > latest_ || (is_ordinary && !is_early)) show_held_turns();
  if (!is_early) return show_turn(v, now, std::move(output));
  latest_ = std::max(latest_, now);
  held_turns_.emplace_back(v, std::move(output));
}

void Watch::show_held_turns() {
  for (auto& [v, output] : std::exchange(held_turns_, {})) show_turn(v, latest_, std::move(output));
}

void Watch::show_turn(Vertex v, Time now, Output output) {
  // A network of which only a part has started is no state to be judged.
  const bool was_awaited = is_awaited_[v];
  latest_ = std::max(latest_, now);
  if (awaited_ == 0) pass_time(latest_);
  is_awaited_[v] = false;
  awaited_ -= was_awaited ? 1 : 0;
  const bool has_changed = scenery_.set_output(v, std::move(output));
  if (awaited_ > 0 || !(has_changed || was_awaited)) return;
  hold_invariant(latest_);
  if (deadlines_) note_conditions(latest_);
}

Scene Watch::scene_at(Moment moment) {
  return scenery_.at(moment, as_shown(moment, in_rounds_));
}

void Watch::hold_invariant(Moment moment) {
  if (!duties_.invariant) return;
  const Complaint complaint = inspector_->invariant(scene_at(moment));
  if (!complaint) return;
  if (duties_.measure) measure(moment);
  fail(moment, fmt::format("the invariant broke {}: {}", in_words(moment, in_rounds_), *complaint));
}

void Watch::note_conditions(Moment moment) {
  deadlines_->note(moment, dynamic_cast<ConditionInspector&>(*inspector_).unmet(scene_at(moment)));
}

void Watch::hold_deadlines(Moment moment) {
  note_conditions(moment);
  overdue_ = deadlines_->overdue();
  if (!overdue_) return;
  if (duties_.measure) measure(moment);
  const std::string span = in_rounds_
                               ? counted(checking_.within, "round")
                               : fmt::format("{}ms", static_cast<double>(checking_.within) / 1e6);
  fail(moment, fmt::format("{} is still false {}, and has been for {} without a fault",
                           condition_in_words(*overdue_), in_words(moment, in_rounds_), span));
}

void Watch::pass_time(Moment moment) {
  while (true) {
    const Moment look = deadlines_ && !in_rounds_ ? deadlines_->next_look() : never;
    if (std::min(look, next_measurement_) >= moment) return;
    if (look < next_measurement_) {
      hold_deadlines(look);
    } else {
      measure(next_measurement_);
      next_measurement_ += checking_.every;
    }
  }
}

void Watch::measure(Moment moment) {
  const Scene scene = scene_at(moment);
  if (!checking_.keeps_series) series_.clear();
  series_.push_back({scene.now, inspector_->measure(scene)});
  last_measurement_ = moment;
}

void Watch::fail(Moment moment, const std::string& cause) {
  const std::span<const Output> outputs = scene_at(moment).outputs;
  outputs_at_failure_.assign(outputs.begin(), outputs.end());
  failed_at_ = moment;
  throw RunFailure(failure_.emplace(RunStatus::violated, cause));
}

void Watch::conclude(RunResult& result) {
  result.is_checked = true;
  const Moment end = std::max(last_moment(result), latest_);
  try {
    if (!failure_) show_held_turns();
    // A round-style run that ends at a time may have rounds that only some have finished.
    if (result.status == RunStatus::complete && !in_rounds_) pass_time(end);
  } catch (const RunFailure& failure) {
    result.status = failure.status;
    result.error = failure.cause;
  }
  if (result.status == RunStatus::violated) {
    result.outputs = std::move(outputs_at_failure_);
    result.end = failed_at_;
    result.overdue = overdue_;
    // Some vertices may have been ahead.
    if (in_rounds_) result.cost.rounds = static_cast<std::uint32_t>(failed_at_);
  } else if (result.status == RunStatus::complete) {
    for (Vertex v = 0; v < result.outputs.size(); ++v) scenery_.set_output(v, result.outputs[v]);
    const auto last_scene = [&] {
      return scenery_.at(std::max(result.end, end), as_shown(end, in_rounds_));
    };
    if (duties_.measure && last_measurement_ != end) {
      if (!checking_.keeps_series) series_.clear();
      series_.push_back({as_shown(end, in_rounds_), inspector_->measure(last_scene())});
    }
    const bool is_cut_off =
        limits_.cuts_off(result.end, in_rounds_ ? Style::rounds : Style::events);
    result.complaint = judge_end(*checking_.checker, *inspector_, last_scene(), is_cut_off);
    result.has_tried_conditions =
        !is_cut_off || (deadlines_ && deadlines_->can_expire_by(end - (in_rounds_ ? 0 : 1)));
  }
  result.series = std::move(series_);
}

void hide_lost_outputs(const RunInput& input, RunResult& result) {
  const FaultSchedules& schedules = input.options.network->schedules();
  const Style style = input.protocol.style();
  if (result.outputs.size() != input.graph().vertex_count()) return;
  for (const Vertex v : schedules.seen_by(style).faulty_vertices()) {
    const Standing standing = standing_at(schedules, style, v, result.end);
    if (standing.stopped || standing.absent) result.outputs[v] = Output();
  }
}

void check_outputs(const RunInput& input, RunResult& result) {
  const Checker* checker = input.options.checking.checker;
  if (checker == nullptr || result.status != RunStatus::complete) return;
  if (std::exchange(result.is_checked, true)) return;
  const double now = as_shown(last_moment(result), input.protocol.style() == Style::rounds);
  const bool is_cut_off = input.options.limits.cuts_off(result.end, input.protocol.style());
  result.has_tried_conditions = !is_cut_off;
  const Network* network = input.options.network;
  if (network == nullptr || (network->faults().empty() && network->schedules().by_round.empty())) {
    // This spares a large run the copies of its outputs.
    Scene scene{input.setup(0, input.graph().vertex_count()), result.outputs, {}, now};
    std::vector<PortTable> ports;
    for (Vertex v = 0; v < scene.run.last && !input.problem.arc_ports.empty(); ++v)
      ports.push_back(input.problem.port_table(v));
    if (!ports.empty()) scene.run.ports = &ports;
    result.complaint = judge_end(*checker, *checker->inspect(), scene, is_cut_off);
  } else {
    Scenery scenery = scenery_of(input, result.outputs);
    result.complaint =
        judge_end(*checker, *checker->inspect(), scenery.at(result.end, now), is_cut_off);
  }
}

}  // namespace locus
