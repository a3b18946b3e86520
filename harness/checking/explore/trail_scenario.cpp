#include "locus/harness/checking/explore/trail_scenario.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "locus/harness/checking/story/recorded_run.hpp"

namespace locus::exploring {
namespace {

using MoveKind = Move::Kind;

/// Longer than a link's delay.
constexpr std::chrono::milliseconds event_spacing(10);

/// Writes down the faults and changes that both styles have.
class FaultWriter {
 public:
  FaultWriter(NetworkOptions& network, const World& world)
      : faults_(network.faults),
        changes_(network.changes),
        graph_(world.graph()),
        is_absent_(world.size()) {
    changes_.by_round = world.in_rounds();
  }

  When from(Moment moment) const { return {{moment, never}, changes_.by_round}; }
  bool has_link(const Letter& letter) const {
    return letter.addressed || has_link(letter.from, letter.to);
  }

  void write(const Moves& moves, Moment now, bool is_last = false) {
    // In this order each is possible, and no link comes and goes unasked.
    for (const MoveKind kind :
         {MoveKind::leave, MoveKind::join, MoveKind::remove_edge, MoveKind::add_edge}) {
      for (const Move& move : moves) {
        if (move.kind == kind && !is_later(move)) change(move, now);
      }
    }
    for (const Move& move : moves) {
      const Vertex v = move.vertex;
      if (is_later(move) && is_last) change(move, now + move.detail);
      if (move.kind == MoveKind::betray)
        faults_.emplace_back(faults::Byzantine{v, from(0), Lies::scripted});
      if (move.kind == MoveKind::corrupt) faults_.emplace_back(faults::Corrupt{v, from(now)});
      if (move.kind == MoveKind::crash || move.kind == MoveKind::amnesia) {
        outages_[v] = faults_.size();
        faults_.emplace_back(faults::Crash{v, from(now), move.kind == MoveKind::amnesia});
      }
      if (move.kind == MoveKind::recover) end_outage(v, now);
      if (move.kind != MoveKind::stop) continue;
      if (outages_.contains(v)) end_outage(v, now + 1);
      faults_.emplace_back(faults::Stop{v, from(now), {}});
    }
  }

  /// Those who are still down come back then.
  void finish(Moment later) {
    while (!outages_.empty()) end_outage(outages_.begin()->first, later);
  }

 private:
  static bool is_later(const Move& move) { return move.kind == MoveKind::join && move.detail > 0; }
  bool has_link(Vertex u, Vertex v) const {
    return !is_absent_[u] && !is_absent_[v] && !missing_.contains(std::minmax(u, v));
  }

  void change(const Move& move, Moment at) {
    const Vertex v = move.vertex;
    if (move.kind == MoveKind::remove_edge || move.kind == MoveKind::add_edge) {
      const Vertex u = graph_.head(move.detail);
      const bool goes = missing_.erase(std::minmax(u, v)) == 0;
      if (goes) missing_.insert(std::minmax(u, v));
      changes_.list.push_back(
          {goes ? Change::Kind::remove_edge : Change::Kind::add_edge, at, v, {u}});
      return;
    }
    is_absent_[v] = move.kind == MoveKind::leave;
    Change& it =
        changes_.list.emplace_back(is_absent_[v] ? Change::Kind::leave : Change::Kind::join, at, v);
    for (const Vertex u : graph_.neighbours(v)) {
      if (has_link(u, v)) it.others.push_back(u);
    }
  }

  void end_outage(Vertex v, Moment at) {
    std::get<faults::Crash>(faults_[outages_.extract(v).mapped()]).when.period.end = at;
  }

  std::vector<Fault>& faults_;
  Changes& changes_;
  const Graph& graph_;
  std::vector<bool> is_absent_;
  std::set<std::pair<Vertex, Vertex>> missing_;
  /// By vertex that is down, the place of its fault.
  std::map<Vertex, std::size_t> outages_;
};

faults::Lie lie_of(const Move& move, When when, const World& world, const Machines& machines) {
  const Letter& way = machines.letter(move.detail);
  const Powers& powers = world.rules.powers;
  return {way.from, way.to, when, powers.lie_texts[move.lie], powers.lies[move.lie], way.addressed};
}

void write_rounds(NetworkOptions& network, const World& world, const Machines& machines,
                  const Trail& trail) {
  FaultWriter writer(network, world);
  std::vector<Fault>& all = network.faults;
  std::uint32_t round = 0;
  for (std::uint32_t step = 0; step < trail.steps.size(); ++step) {
    // Step 0 is the start, and what arrives in a round was sent in the one before.
    round = std::max(step, 1U) - 1;
    const When sent = When::in_round(std::max(round, 1U) - 1);
    // What keeps the run going for its last round does so for those before it too.
    const bool is_last = step + 1 == trail.steps.size();
    writer.write(trail.steps[step], round, is_last);
    for (const Move& move : trail.steps[step]) {
      if (move.kind == MoveKind::lie) all.emplace_back(lie_of(move, sent, world, machines));
      if (move.kind == MoveKind::linger && is_last) {
        all.emplace_back(faults::Lie{move.vertex,
                                     world.graph().neighbours(move.vertex)[0],
                                     When::in_round(round),
                                     "null",
                                     {}});
      }
      if (move.kind != MoveKind::drop && move.kind != MoveKind::reach) continue;
      const Letter& letter = machines.letter(move.detail);
      if (move.kind == MoveKind::drop) all.emplace_back(faults::Omit{letter.from, letter.to, sent});
      for (Fault& fault : all) {
        auto* stop = std::get_if<faults::Stop>(&fault);
        if (move.kind == MoveKind::reach && stop != nullptr && stop->vertex == letter.from) {
          stop->reaches.push_back(letter.to);
        }
      }
    }
  }
  writer.finish(round + 1);
}

/// Gives each event a time of its own, and counts messages and timers as the engine does.
class ScriptWriter {
 public:
  ScriptWriter(NetworkOptions& network, const World& world, const Machines& machines)
      : fault_writer_(network, world),
        faults_(network.faults),
        script_(network.script),
        world_(world),
        machines_(machines),
        timers_(world.size()) {}

  void write(const Trail& trail) {
    for (const Moves& moves : trail.steps) {
      fault_writer_.write(moves, now_.count());
      forget_lost_letters(moves);
      for (const Move& move : moves) take(move);
      now_ += event_spacing;
    }
    fault_writer_.finish(now_.count());
    for (const Vertex v : traitors_) script_.messages.push_back({.from = v, .drop = true});
    // All else waits until the failure has shown.
    const bool drops_the_rest = trail.at_end && std::ranges::any_of(waiting_, [&](const auto& it) {
                                  return !it.second.empty() &&
                                         !has_halted_[machines_.letter(it.first).to] &&
                                         !traitors_.contains(machines_.letter(it.first).from);
                                });
    script_.messages.push_back(drops_the_rest ? Cue{.drop = true} : Cue{.at = now_.count()});
    if (std::ranges::any_of(timers_, &TimerCount::count))
      script_.timers.push_back({.at = now_.count()});
  }

 private:
  struct TimerCount {
    std::uint32_t count = 0;
    /// The numbers of those in the vertex's state.
    std::vector<std::uint32_t> pending;
  };

  void forget_lost_letters(const Moves& moves) {
    const auto is_lost = [&](const auto& entry) {
      const Letter& letter = machines_.letter(entry.first);
      return !fault_writer_.has_link(letter) || std::ranges::any_of(moves, [&](const Move& move) {
        return move.kind == MoveKind::remove_edge && !letter.addressed &&
               std::minmax({move.vertex, world_.graph().head(move.detail)}) ==
                   std::minmax({letter.from, letter.to});
      });
    };
    std::erase_if(waiting_, is_lost);
    std::erase_if(copied_, is_lost);
  }

  void take(const Move& move) {
    if (move.kind == MoveKind::betray) {
      traitors_.insert(move.vertex);
    } else if (move.kind == MoveKind::lie) {
      faults_.emplace_back(lie_of(move, When::at(now_), world_, machines_));
    } else if (move.kind == MoveKind::fire) {
      script_.timers.push_back({.from = move.vertex,
                                .number = timers_[move.vertex].pending[move.detail],
                                .at = now_.count()});
    } else if (move.kind == MoveKind::deliver_copy) {
      std::vector<std::size_t>& tables = copied_[move.detail];
      script_.messages[tables.back()].again = now_.count();
      tables.pop_back();
    } else if (move.kind == MoveKind::deliver || move.kind == MoveKind::duplicate ||
               move.kind == MoveKind::drop) {
      take_letter(move);
    }
    if (move.effect != nullptr && move.kind != MoveKind::toss) count(move.vertex, *move.effect);
  }

  void take_letter(const Move& move) {
    const Letter& letter = machines_.letter(move.detail);
    std::vector<std::uint32_t>& numbers = waiting_[move.detail];
    Cue cue{.from = letter.from,
            .to = letter.to,
            .number = numbers.front(),
            .drop = move.kind == MoveKind::drop};
    numbers.erase(numbers.begin());
    if (!cue.drop) cue.at = now_.count();
    Word arriving = move.detail;
    if (move.lie != no_word) {
      arriving = machines_.lies(letter.from, letter.to, letter.addressed)[move.lie];
      cue.lie = machines_.letter(arriving).message;
      cue.lie_text = world_.rules.powers.lie_texts[move.lie];
    }
    if (move.kind == MoveKind::duplicate) copied_[arriving].push_back(script_.messages.size());
    script_.messages.push_back(std::move(cue));
  }

  void count(Vertex v, const Transition& effect) {
    for (const Word letter : effect.sent) {
      if (!fault_writer_.has_link(machines_.letter(letter))) continue;
      waiting_[traitors_.contains(v) ? machines_.blank_for(letter) : letter].push_back(
          ++sent_[{v, machines_.letter(letter).to}]);
    }
    has_halted_[v] = machines_.state(effect.state).halted();
    TimerCount& timers = timers_[v];
    std::vector<std::uint32_t> all = std::exchange(timers.pending, {});
    for (std::uint32_t i = 0; i < effect.timers_set; ++i) all.push_back(++timers.count);
    for (const std::uint32_t origin : effect.timer_origins) timers.pending.push_back(all[origin]);
  }

  FaultWriter fault_writer_;
  std::vector<Fault>& faults_;
  Script& script_;
  const World& world_;
  const Machines& machines_;
  Duration now_{};
  std::map<std::pair<Vertex, Vertex>, std::uint32_t> sent_;
  /// By letter: the numbers of those on their way, and the tables of those with a copy on its way.
  std::map<Word, std::vector<std::uint32_t>> waiting_;
  std::map<Word, std::vector<std::size_t>> copied_;
  std::vector<TimerCount> timers_;
  std::map<Vertex, bool> has_halted_;
  std::set<Vertex> traitors_;
};

Falls falls_in(const Trail& trail) {
  Falls falls{{0, {}}};
  for (const Moves& moves : trail.steps) {
    for (const Move& move : moves) {
      if (move.effect != nullptr && !move.effect->falls.empty())
        std::ranges::copy(move.effect->falls, std::back_inserter(falls[move.vertex]));
    }
  }
  return falls;
}

void follow_trail(Scenario& scenario, const World& world, const Machines& machines,
                  const Trail& trail) {
  NetworkOptions& network = scenario.execution.network;
  scenario.task.problem = world.problem_in(trail.steps[0][0].detail);
  if (world.in_rounds()) {
    write_rounds(network, world, machines, trail);
  } else {
    ScriptWriter(network, world, machines).write(trail);
  }
  scenario.task.network.changes = network.changes;
  if (world.rules.each_coin) scenario.task.code->falls = falls_in(trail);
}

/// Makes the run go round the loop until a real one shows what is wrong.
void unroll(Suspect& suspect, Trail trail, Space& space, const Monitor& monitor) {
  const bool in_rounds = space.world().in_rounds();
  // Step 0 is the start, at time 0 or before round 0.
  const auto moment_of = [&](std::size_t step) {
    return in_rounds ? static_cast<Moment>(step) - 1
                     : static_cast<Moment>(step) * Duration(event_spacing).count();
  };
  const std::size_t beginning = trail.steps.size();
  const std::size_t length = trail.loop.size();
  suspect.loop = {moment_of(beginning), moment_of(beginning + length)};
  // No condition is false for so long unless that is so all through the loop.
  const std::size_t patience = beginning + length;
  const bool is_overdue = trail.endless == Endless::condition;
  for (std::size_t passes = std::max<std::size_t>(3, is_overdue ? patience / length + 2 : 0);
       passes > 0; --passes) {
    trail.steps.insert(trail.steps.end(), trail.loop.begin(), trail.loop.end());
  }
  Scenario& scenario = suspect.scenario;
  follow_trail(scenario, space.world(), space.machines(), trail);
  if (is_overdue) scenario.checking.within = moment_of(patience) - moment_of(0);
  const Moment last = moment_of(trail.steps.size() - 1);
  if (in_rounds) {
    scenario.execution.limits.last_round = static_cast<std::uint32_t>(last);
  } else {
    scenario.execution.limits.end_time = last + moment_of(1) / 2;
  }
  if (trail.endless != Endless::halting) return;
  // The search's own protocol has coins that always fall alike.
  const auto protocol =
      space.world().rules.each_coin ? scenario.task.code->load_protocol() : scenario.task.protocol;
  scenario.execution.max_rounds =
      std::max(simulate(scenario, *protocol, monitor).cost.rounds, 1U) - 1;
}

}  // namespace

Suspect suspect_for(const Trail& trail, const Scenario& scenario, const Request& request,
                    Space& space, const Monitor& monitor) {
  Suspect suspect{scenario, trail.reason, static_cast<std::uint32_t>(trail.steps.size() - 1),
                  trail.is_shortest};
  if (trail.endless != Endless::no) {
    unroll(suspect, trail, space, monitor);
    return suspect;
  }
  if (RunLimits& limits = suspect.scenario.execution.limits;
      request.replay_needs_end && !trail.at_end) {
    if (space.world().in_rounds()) {
      limits.last_round = request.max_depth;
    } else {
      limits.end_time =
          Duration(std::chrono::seconds(10) + request.max_depth * event_spacing).count();
    }
  }
  follow_trail(suspect.scenario, space.world(), space.machines(), trail);
  return suspect;
}

}  // namespace locus::exploring
