#include "locus/harness/checking/explore/trail_scenario.hpp"

#include <algorithm>
#include <map>

namespace locus::exploring {
namespace {

using MoveKind = Move::Kind;

/// Longer than a link's delay and a crash together.
constexpr std::chrono::milliseconds event_spacing(10);

bool is_change(const Move& move) {
  return move.kind == MoveKind::leave || move.kind == MoveKind::join;
}

void add_changes(Changes& changes, const World& world, const Trail& trail) {
  const Graph& graph = world.graph();
  std::vector<bool> is_absent(world.size());
  for (std::uint32_t step = 1; step < trail.steps.size(); ++step) {
    // Those who leave come first, so that no link comes and goes in one round.
    for (const MoveKind kind : {MoveKind::leave, MoveKind::join}) {
      for (const Move& move : trail.steps[step]) {
        if (move.kind != kind) continue;
        is_absent[move.vertex] = kind == MoveKind::leave;
        const Moment at = changes.by_round ? step - 1 : Duration(step * event_spacing).count();
        Change& change = changes.list.emplace_back(
            kind == MoveKind::leave ? Change::Kind::leave : Change::Kind::join, at, move.vertex);
        for (const Vertex u : graph.neighbours(move.vertex)) {
          if (kind == MoveKind::join && !is_absent[u]) change.others.push_back(u);
        }
      }
    }
  }
}

/// The fault that a move is, if it is one that both styles have. `outage` is how long a crash
/// lasts.
std::optional<Fault> fault_of(const Move& move, When onwards, When outage) {
  switch (move.kind) {
    case MoveKind::betray:
      return faults::Byzantine{move.vertex, {{}, onwards.by_round}, Lies::scripted};
    case MoveKind::stop:
      return faults::Stop{move.vertex, onwards, {}};
    case MoveKind::corrupt:
      return faults::Corrupt{move.vertex, onwards};
    case MoveKind::crash:
    case MoveKind::amnesia:
      return faults::Crash{move.vertex, outage, move.kind == MoveKind::amnesia};
    default:
      return std::nullopt;
  }
}

std::vector<Fault> faults_by_round(const World& world, const Machines& machines,
                                   const Trail& trail) {
  std::vector<Fault> all;
  for (std::uint32_t step = 0; step < trail.steps.size(); ++step) {
    // Step 0 is the start, and what arrives in a round was sent in the one before.
    const std::uint32_t round = std::max(step, 1U) - 1;
    const When sent = When::in_round(std::max(round, 1U) - 1);
    for (const Move& move : trail.steps[step]) {
      if (auto fault = fault_of(move, When::in_round(round), When::in_round(round, 1))) {
        all.push_back(std::move(*fault));
        continue;
      }
      if (move.kind == MoveKind::begin || is_change(move)) continue;
      const Letter& letter = machines.letter(move.detail);
      if (move.kind == MoveKind::drop) all.emplace_back(faults::Omit{letter.from, letter.to, sent});
      if (move.kind == MoveKind::lie) {
        all.emplace_back(faults::Lie{letter.from, letter.to, sent,
                                     world.rules.powers.lie_texts[move.lie], letter.message,
                                     letter.addressed});
      }
      for (Fault& fault : all) {
        auto* stop = std::get_if<faults::Stop>(&fault);
        if (move.kind == MoveKind::reach && stop != nullptr && stop->vertex == letter.from) {
          stop->reaches.push_back(letter.to);
        }
      }
    }
  }
  return all;
}

/// Gives each event a time of its own, and counts messages and timers as the engine does.
class ScriptWriter {
 public:
  ScriptWriter(NetworkOptions& network, const World& world, const Machines& machines)
      : faults_(network.faults),
        script_(network.script),
        world_(world),
        machines_(machines),
        timers_(world.size()) {}

  void write(const Trail& trail) {
    for (const Moves& moves : trail.steps) {
      for (const Move& move : moves) take(move);
      now_ += event_spacing;
    }
    // All else waits until the failure has shown.
    const bool drops_the_rest =
        trail.at_end && std::ranges::any_of(waiting_, [&](const auto& it) {
          return !it.second.empty() && !has_halted_[machines_.letter(it.first).to];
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

  void take(const Move& move) {
    if (const auto fault =
            fault_of(move, When::at(now_), When::at(now_, std::chrono::milliseconds(1)))) {
      faults_.push_back(*fault);
      has_halted_[move.vertex] = move.kind == MoveKind::stop;
    } else if (move.kind == MoveKind::fire) {
      script_.timers.push_back({.from = move.vertex,
                                .number = timers_[move.vertex].pending[move.detail],
                                .at = now_.count()});
    } else if (move.kind == MoveKind::deliver_copy) {
      std::vector<std::size_t>& tables = copied_[move.detail];
      script_.messages[tables.back()].again = now_.count();
      tables.pop_back();
    } else if (move.kind != MoveKind::begin && move.kind != MoveKind::turn && !is_change(move)) {
      take_letter(move);
    }
    if (move.effect != nullptr) count(move.vertex, *move.effect);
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
      waiting_[letter].push_back(++sent_[{v, machines_.letter(letter).to}]);
    }
    has_halted_[v] = machines_.state(effect.state).halted();
    TimerCount& timers = timers_[v];
    std::vector<std::uint32_t> all = std::exchange(timers.pending, {});
    for (std::uint32_t i = 0; i < effect.timers_set; ++i) all.push_back(++timers.count);
    for (const std::uint32_t origin : effect.timer_origins) timers.pending.push_back(all[origin]);
  }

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
};

}  // namespace

void follow_trail(Scenario& scenario, const World& world, const Machines& machines,
                  const Trail& trail) {
  NetworkOptions& network = scenario.execution.network;
  scenario.task.problem = world.problem_in(trail.steps[0][0].detail);
  network.changes.by_round = world.protocol.style() == Style::rounds;
  add_changes(network.changes, world, trail);
  scenario.task.network.changes = network.changes;
  if (!network.changes.by_round) return ScriptWriter(network, world, machines).write(trail);
  network.faults = faults_by_round(world, machines, trail);
}

}  // namespace locus::exploring
