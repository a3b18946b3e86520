#include <algorithm>
#include <unordered_map>

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/checking/explore/space.hpp"

namespace locus::exploring {
namespace {

/// A state lies between two rounds, with each vertex's last letters in its state. Which of them
/// arrive is chosen by receiver. These choices are independent, so each receiver's few distinct
/// outcomes are found first, and only those are combined.
class RoundSpace final : public Space {
 public:
  using Space::Space;

  bool expand(Words state, Visitor& visitor) override {
    if (state[field::round] > world_.rules.last_round) return false;
    if (is_idle(state) && (visitor.is_calm || !is_anyone([&](Vertex v) {
                             return is_awaited(state, v) || may_restart(state, v) ||
                                    may_linger(state[field::entries + v]);
                           })))
      return false;
    Plan plan{{state.begin(), state.end()}, {}};
    const auto take = [&] {
      Plan told = plan;
      tell_of_changes(state, told, visitor);
      take_round(state, told, visitor);
    };
    // Neighbours see who comes and goes, so that is chosen first.
    visitor.is_calm ? take() : for_each_change(plan, take);
    return false;
  }

  bool may_loop() const override { return world_.pattern.has_value(); }
  bool may_recur(Words state) const override { return !is_idle(state) && !is_anyone_down(state); }

 private:
  using Kind = Move::Kind;

  /// In place of the checker's memory: the invariant broke in a round in which nobody took a step.
  /// That round is part of a run only if somebody comes back later.
  static constexpr Word broken_if_resumed = no_word;

  /// One way in which a sender can be heard.
  struct Hearing {
    std::vector<Word> letters;
    std::optional<Move> move;
  };
  using Hearings = std::vector<Hearing>;

  /// What one vertex can be after the round.
  struct Future {
    Word entry = 0;
    Moves moves;
    /// Whether a run has this round for the vertex's sake.
    bool is_active = false;
  };

  /// The distinct ones, those without a new fault first.
  struct Futures {
    std::vector<Future> all;
    std::unordered_map<Word, std::size_t> places;

    void add(const Future& future) {
      const auto [place, is_new] = places.try_emplace(future.entry, all.size());
      if (is_new) return all.push_back(future);
      // Without faults, these are two falls of the same coins.
      if (Moves& moves = all[place->second].moves; !moves.empty() && !future.moves.empty()) {
        moves.back().probability += future.moves.back().probability;
      }
    }
  };

  /// The work on one vertex in one round.
  struct Fork {
    Words state;
    Vertex vertex;
    std::vector<Hearings> hearings;
    Visitor& visitor;
    Futures& futures;
  };

  bool runs_when_up(Word it) const {
    return (it & (entry::byzantine | entry::absent)) == 0 &&
           !machines_.state(entry::state(it)).halted();
  }
  /// Whether nobody will take the next step, unless a fault ends or begins.
  bool is_idle(Words state) const {
    return state[field::round] > 0 && !is_anyone([&](Vertex v) {
             return runs_when_up(state[field::entries + v]) &&
                    (state[field::entries + v] & entry::down) == 0;
           });
  }
  bool is_awaited(Words state, Vertex v) const {
    return runs_when_up(state[field::entries + v]) &&
           (state[field::entries + v] & entry::down) != 0;
  }

  void take_round(Words before, const Plan& plan, Visitor& visitor) {
    const Words state = plan.state;
    std::vector<std::vector<Word>> mail(world_.size());
    for (Vertex v = 0; v < world_.size(); ++v) {
      for (const Word number : state_of(before, v).outbox) {
        const Letter& letter = machines_.letter(number);
        if (outlasts(letter, before, plan)) mail[letter.to].push_back(number);
      }
    }
    std::vector<Futures> futures(world_.size());
    try {
      for (Vertex v = 0; v < world_.size(); ++v) {
        Fork fork{state, v, hearings_of(state, v, mail[v]), visitor, futures[v]};
        for (Hearings& ways : fork.hearings) ways.resize(visitor.is_calm ? 1 : ways.size());
        add_lies(before, plan, fork);
        find_futures(fork);
      }
    } catch (Flaw& flaw) {
      flaw.moves.insert(flaw.moves.begin(), plan.moves.begin(), plan.moves.end());
      throw;
    }
    combine(plan, futures, !is_idle(before), visitor);
  }

  /// An omission is seen by its receiver but may count against its sender, so those who may omit
  /// are chosen here. Then no receiver's choice limits another's.
  void start(Plan plan, Visitor& visitor) override {
    choose(plan.state, powers_.omits() ? spare_faults(plan.state) : 0, entry::faulty,
           [&] { visitor.reach(plan.state, plan.moves); });
  }

  /// For each sender, its ways. The first is the one that needs no word in a scenario.
  std::vector<Hearings> hearings_of(Words state, Vertex v, const std::vector<Word>& mail) const {
    const bool is_deaf = powers_.loses_any || (powers_.loses_received &&
                                               (state[field::entries + v] & entry::faulty) != 0);
    std::vector<Hearings> all;
    for (std::size_t i = 0; i < mail.size();) {
      const Vertex from = machines_.letter(mail[i]).from;
      const Word first = mail[i];
      std::vector<Word> letters;
      for (; i < mail.size() && machines_.letter(mail[i]).from == from; ++i)
        letters.push_back(mail[i]);
      const Word sender = state[field::entries + from];
      if ((sender & entry::stopped) != 0) {
        all.push_back({{}, {std::move(letters), Move{Kind::reach, from, first}}});
      } else if (is_deaf || (powers_.loses_sent && (sender & entry::faulty) != 0)) {
        all.push_back({{std::move(letters), {}}, {{}, Move{Kind::drop, from, first}}});
      } else {
        all.emplace_back().push_back({std::move(letters), {}});
      }
    }
    return all;
  }

  void add_lies(Words before, const Plan& plan, Fork& fork) const {
    const auto add = [&](Vertex from, bool addressed) {
      const std::vector<Word>& lies = machines_.lies(from, fork.vertex, addressed);
      if (!outlasts(machines_.letter(lies[0]), before, plan)) return;
      Hearings& ways = fork.hearings.emplace_back(1);
      for (Word i = 0; i < lies.size(); ++i)
        ways.push_back({{lies[i]}, Move{Kind::lie, from, lies[i], i}});
    };
    if (powers_.lies.empty() || before[field::round] == 0) return;
    for (Vertex from = 0; from < world_.size(); ++from) {
      constexpr Word flags = entry::byzantine | entry::stopped | entry::down | entry::absent;
      if ((before[field::entries + from] & flags) != entry::byzantine) continue;
      if (world_.graph().find_arc(from, fork.vertex)) add(from, false);
      if (world_.problem.reach_all) add(from, true);
    }
  }

  void find_futures(Fork& fork) {
    const Vertex v = fork.vertex;
    const VertexState& now = state_of(fork.state, v);
    Word it = fork.state[field::entries + v];
    const bool is_done = (it & entry::byzantine) != 0 ? (it & (entry::down | entry::absent)) == 0
                                                      : now.halted() && !may_restart(fork.state, v);
    it = entry::of(is_done ? now.retired : now.bare, it);
    if ((it & entry::stopped) != 0) return fork.futures.add({it});

    if (fork.visitor.is_calm) return go_on(fork, {it}, false);
    const bool may_fail = (it & entry::faulty) != 0 || spare_faults(fork.state) > 0;
    if ((it & entry::down) != 0) go_on(fork, {it ^ entry::down, {{Kind::recover, v}}}, may_fail);
    go_on(fork, {it}, may_fail);
    for (const Kind kind : {Kind::crash, Kind::amnesia}) {
      const bool forgets = kind == Kind::amnesia;
      if (!(forgets ? powers_.amnesia : powers_.crash) || (it & entry::down) != 0 ||
          !may_be_struck(fork.state, v))
        continue;
      Future struck{(it | entry::faulty | entry::down) + entry::strike, {{kind, v}}};
      befall(v, struck.entry, forgets ? Cause::amnesia : Cause::crash, 0, {}, struck.moves,
             fork.visitor);
      struck.is_active = forgets && runs_when_up(struck.entry);
      go_on(fork, struck, may_fail);
    }
    for (std::size_t i = 0, count = fork.futures.all.size(); powers_.stop && may_fail && i < count;
         ++i) {
      Future stopped = fork.futures.all[i];
      stopped.entry = (stopped.entry & ~entry::down) | entry::faulty | entry::stopped;
      stopped.moves.push_back({Kind::stop, v});
      befall(v, stopped.entry, Cause::stop, 0, {}, stopped.moves, fork.visitor);
      fork.futures.add(stopped);
    }
  }

  /// The vertex is up or down for this round, and may yet be corrupted.
  void go_on(Fork& fork, Future future, bool may_fail) {
    const bool is_up = (future.entry & entry::down) == 0;
    if (!runs_when_up(future.entry)) return fork.futures.add(future);
    is_up ? try_inboxes(fork, future) : fork.futures.add(future);
    // A vertex that is yet to start, or starts afresh, is given no earlier notices.
    const Life& life = machines_.state(entry::state(future.entry)).life;
    const bool would_notice = is_up ? !life.is_blank : life.listens();
    if (!powers_.corrupt || !may_fail || !would_notice ||
        entry::strikes(future.entry) >= powers_.strikes * powers_.parts)
      return;
    future.entry = (future.entry | entry::faulty) + entry::strike;
    future.moves.push_back({Kind::corrupt, fork.vertex});
    befall(fork.vertex, future.entry, Cause::incidents, 0,
           std::array{part::of(Incident::Kind::corrupt)}, future.moves, fork.visitor);
    go_on(fork, std::move(future), may_fail);
  }

  void try_inboxes(Fork& fork, const Future& opening) {
    const std::vector<Hearings>& hearings = fork.hearings;
    std::vector<std::size_t> chosen(hearings.size());
    std::vector<Word> inbox;
    Future future{0, opening.moves, true};
    std::size_t carry = 0;
    do {
      fork.visitor.tick();
      inbox.clear();
      future.moves.resize(opening.moves.size());
      for (std::size_t i = 0; i < hearings.size(); ++i) {
        const Hearing& hearing = hearings[i][chosen[i]];
        inbox.insert(inbox.end(), hearing.letters.begin(), hearing.letters.end());
        if (hearing.move && fork.visitor.wants_moves) future.moves.push_back(*hearing.move);
      }
      Tossing tossing;
      do {
        future.entry = opening.entry;
        const Transition& effect =
            befall(fork.vertex, future.entry, Cause::step, fork.state[field::round], inbox,
                   future.moves, fork.visitor, &tossing);
        const bool tells = !effect.falls.empty() && fork.visitor.wants_moves;
        if (tells) future.moves.push_back(toss_of(fork.vertex, effect));
        fork.futures.add(future);
        if (tells) future.moves.pop_back();
      } while (tossing.advance());
      for (carry = 0; carry < chosen.size() && ++chosen[carry] == hearings[carry].size(); ++carry) {
        chosen[carry] = 0;
      }
    } while (carry < chosen.size());
  }

  /// Visits each choice of a future for every vertex in which not too many fail.
  void combine(const Plan& plan, const std::vector<Futures>& futures, bool was_running,
               Visitor& visitor) {
    const Words state = plan.state;
    std::uint32_t spare = spare_faults(state);
    const auto cost = [&](std::size_t v, std::size_t choice) {
      return futures[v].all[choice].entry & ~state[field::entries + v] & entry::faulty;
    };
    std::vector<std::size_t> chosen(futures.size());
    Plan next = plan;
    next.state[field::round] = world_.round_after(state[field::round]);
    for (std::size_t v = 0; v < futures.size();) {
      next.moves.resize(plan.moves.size());
      bool takes_place = was_running;
      for (Vertex u = 0; u < futures.size(); ++u) {
        const Future& future = futures[u].all[chosen[u]];
        next.entry_of(u) = future.entry;
        takes_place |= future.is_active;
        if (visitor.wants_moves)
          next.moves.insert(next.moves.end(), future.moves.begin(), future.moves.end());
      }
      next.state[field::memory] = state[field::memory];
      takes_place || is_waited_out(next) ? arrive(next, visitor) : idle(next, visitor);
      for (v = 0; v < futures.size(); ++v) {
        spare += cost(v, chosen[v]);
        ++chosen[v];
        if (chosen[v] < futures[v].all.size() && cost(v, chosen[v]) <= spare) {
          spare -= cost(v, chosen[v]);
          break;
        }
        chosen[v] = 0;
      }
    }
  }

  /// Whether a run can have this round although nobody took a step in it. Adds the moves for that.
  bool is_waited_out(Plan& plan) const {
    const Word round = plan.state[field::round] - 1;
    // Under `--until`, for one who would come back after the end.
    const bool is_last = round == world_.rules.last_round;
    if (is_last && is_anyone([&](Vertex v) { return is_awaited(plan.state, v); })) return true;
    return is_anyone([&](Vertex v) {
      const Word it = plan.entry_of(v);
      const bool is_absent = (it & entry::absent) != 0;
      const bool lingers =
          may_linger(it) && round <= world_.last_idle_round && world_.graph().degree(v) > 0;
      const bool may_join =
          is_last && is_absent && (it & entry::byzantine) == 0 && may_restart(plan.state, v);
      if (!lingers && !may_join) return false;
      if (lingers) plan.moves.push_back({Kind::linger, v});
      if (is_absent) plan.moves.push_back({Kind::join, v, 1});
      return true;
    });
  }
  /// A run lasts while a traitor has lies to tell. That shows only if the network changes
  /// meanwhile.
  bool may_linger(Word it) const {
    return powers_.churn && (it & (entry::byzantine | entry::stopped)) == entry::byzantine;
  }

  /// After a round in which nobody took a step.
  void idle(Plan& plan, Visitor& visitor) {
    if (plan.state[field::round] > world_.last_idle_round) return;
    Word& memory = plan.state[field::memory];
    if (judge_.watches() && memory != broken_if_resumed) {
      const Judge::Verdict& verdict = judge_.invariant(plan.state, visitor.may_learn);
      memory = verdict.complaint ? broken_if_resumed : verdict.memory;
    }
    visitor.reach(plan.state, plan.moves);
  }

  void arrive(Plan& plan, Visitor& visitor) {
    auto& [state, moves] = plan;
    if (state[field::memory] == broken_if_resumed)
      throw Flaw{"the invariant broke while nobody took a step", moves};
    hold_invariant(state, moves, visitor);
    const bool is_last = state[field::round] > world_.rules.last_round;
    const bool waits =
        !is_idle(state) || is_anyone([&](Vertex v) { return is_awaited(plan.state, v); });
    if (is_last || !waits) {
      check_ending(state, moves, visitor);
    } else if (state[field::round] > world_.rules.max_rounds) {
      throw Flaw{"some vertex has not halted within --max-rounds", moves};
    }
    visitor.reach(state, moves);
  }
};

}  // namespace

std::unique_ptr<Space> make_round_space(const World& world) {
  return std::make_unique<RoundSpace>(world);
}

}  // namespace locus::exploring
