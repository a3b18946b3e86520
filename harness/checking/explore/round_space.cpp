#include <algorithm>
#include <unordered_set>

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

  void expand(Words state, Visitor& visitor) override {
    if (has_ended(state)) return;
    Plan plan{{state.begin(), state.end()}, {}};
    plan_churn(state, plan, powers_.churn && state[field::round] > 0 ? 0 : world_.size(), visitor);
  }

 private:
  using Kind = Move::Kind;

  /// One way in which a sender can be heard.
  struct Hearing {
    std::vector<Word> letters;
    std::optional<Move> move;
  };
  using Hearings = std::vector<Hearing>;

  /// The distinct entries that a vertex can have after the round, those without a new fault first.
  struct Futures {
    std::vector<Word> entries;
    std::vector<Moves> moves;
    std::unordered_set<Word> known;

    void add(Word it, const Moves& how) {
      if (!known.insert(it).second) return;
      entries.push_back(it);
      moves.push_back(how);
    }
  };

  /// A state after some vertices have left or joined. One that has just joined is marked `down`.
  struct Plan {
    std::vector<Word> state;
    Moves moves;
  };

  /// Neighbours see who leaves and joins, so that is chosen first: here from vertex `from` on.
  void plan_churn(Words before, Plan& plan, Vertex from, Visitor& visitor) {
    take_round(before, plan, visitor);
    for (Vertex v = from; v < world_.size(); ++v) {
      Word& it = plan.state[field::entries + v];
      const Word was = it;
      if ((it & entry::absent) != 0) {
        it ^= entry::absent | entry::down;
        plan.moves.push_back({Kind::join, v});
      } else if (is_running(it) && (it & entry::down) == 0 && may_be_struck(plan.state, v)) {
        it = (it | entry::absent | entry::faulty) + entry::strike;
        plan.moves.push_back({Kind::leave, v});
      } else {
        continue;
      }
      plan_churn(before, plan, v + 1, visitor);
      plan.moves.pop_back();
      it = was;
    }
  }

  void take_round(Words before, const Plan& plan, Visitor& visitor) {
    const Words state = plan.state;
    const auto is_cut_off = [&](Vertex v) {
      return ((before[field::entries + v] | state[field::entries + v]) & entry::absent) != 0;
    };
    std::vector<std::vector<Word>> mail(world_.size());
    for (Vertex v = 0; v < world_.size(); ++v) {
      for (const Word number : machines_.state(entry::state(state[field::entries + v])).outbox) {
        const Letter& letter = machines_.letter(number);
        if (letter.addressed || !(is_cut_off(v) || is_cut_off(letter.to)))
          mail[letter.to].push_back(number);
      }
    }
    std::vector<Futures> futures(world_.size());
    try {
      for (Vertex v = 0; v < world_.size(); ++v) {
        find_futures(state, v, hearings_at(state, v, mail[v], is_cut_off(v)), visitor, futures[v]);
      }
    } catch (Flaw& flaw) {
      flaw.moves.insert(flaw.moves.begin(), plan.moves.begin(), plan.moves.end());
      throw;
    }
    combine(plan, futures, visitor);
  }

  /// An omission is seen by its receiver but counts against its sender, so those who may omit are
  /// chosen here. Then no receiver's choice limits another's.
  void start(std::vector<Word> state, Moves moves, Visitor& visitor) override {
    choose(state, powers_.omits() ? spare_faults(state) : 0, entry::faulty,
           [&] { visitor.reach(state, moves); });
  }

  bool is_running(Word it) const {
    return (it & (entry::stopped | entry::byzantine | entry::absent)) == 0 &&
           !machines_.state(entry::state(it)).halted();
  }

  bool has_ended(Words state) const {
    if (state[field::round] > world_.rules.last_round) return true;
    return std::ranges::none_of(state.subspan(field::entries),
                                [&](Word it) { return is_running(it); });
  }

  /// For each sender, its ways. The first is the one that needs no word in a scenario.
  std::vector<Hearings> hearings_at(Words state, Vertex v, const std::vector<Word>& mail,
                                    bool is_cut_off) const {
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
      } else if (powers_.loses_sent && (sender & entry::faulty) != 0) {
        all.push_back({{std::move(letters), {}}, {{}, Move{Kind::drop, from, first}}});
      } else {
        all.emplace_back().push_back({std::move(letters), {}});
      }
    }
    const auto add_lies = [&](Vertex from, bool addressed) {
      Hearings& ways = all.emplace_back(1);
      for (const Word lie : machines_.lies(from, v, addressed)) {
        ways.push_back({{lie}, Move{Kind::lie, from, lie, static_cast<Word>(ways.size() - 1)}});
      }
    };
    if (powers_.lies.empty() || state[field::round] == 0) return all;
    for (Vertex from = 0; from < world_.size(); ++from) {
      if ((state[field::entries + from] & entry::byzantine) == 0) continue;
      if (!is_cut_off && world_.graph().find_arc(from, v)) add_lies(from, false);
      if (world_.problem.reach_all) add_lies(from, true);
    }
    return all;
  }

  void find_futures(Words state, Vertex v, const std::vector<Hearings>& hearings, Visitor& visitor,
                    Futures& futures) {
    const Word it = state[field::entries + v];
    const Word bare = machines_.state(entry::state(it)).bare;
    if (!is_running(it)) {
      return futures.add(entry::of((it & entry::stopped) != 0 ? Machines::gone : bare, it), {});
    }
    const bool is_back = (it & entry::down) != 0;
    const Word up = it & ~entry::down;
    const Word struck = (up | entry::faulty) + entry::strike;
    const bool may_stop = powers_.stop && ((it & entry::faulty) != 0 || spare_faults(state) > 0);
    const auto step = [&](Cause cause, Word flags, Moves moves) {
      const std::vector<Word> turn{bare, static_cast<Word>(cause), state[field::round],
                                   down_ports(state, v)};
      try_inboxes(turn, hearings, flags, std::move(moves), visitor, futures);
    };
    step(is_back ? Cause::amnesia : Cause::plain, up, {});
    // A vertex that starts afresh is given no notices.
    if (powers_.corrupt && may_be_struck(state, v) && !is_back) {
      step(Cause::corrupt, struck, {{Kind::corrupt, v}});
    }
    for (std::size_t i = 0, count = futures.entries.size(); may_stop && i < count; ++i) {
      Moves moves = futures.moves[i];
      moves.push_back({Kind::stop, v});
      futures.add(futures.entries[i] | entry::faulty | entry::stopped, moves);
    }
    if (powers_.amnesia && may_be_struck(state, v)) {
      futures.add(entry::of(bare, struck | entry::down), {{Kind::amnesia, v}});
    }
  }

  void try_inboxes(const std::vector<Word>& opening, const std::vector<Hearings>& hearings,
                   Word flags, Moves moves, Visitor& visitor, Futures& futures) {
    const std::size_t own_moves = moves.size();
    std::vector<std::size_t> chosen(hearings.size());
    std::vector<Word> turn = opening;
    std::size_t carry = 0;
    do {
      visitor.tick();
      turn.resize(opening.size());
      moves.resize(own_moves);
      for (std::size_t i = 0; i < hearings.size(); ++i) {
        const Hearing& hearing = hearings[i][chosen[i]];
        for (const Word letter : hearing.letters) turn.push_back(letter);
        if (hearing.move && visitor.wants_moves) moves.push_back(*hearing.move);
      }
      const Transition& effect = machines_.effect(turn, visitor.may_learn);
      if (!effect.error.empty()) throw Flaw{effect.error, moves};
      futures.add(entry::of(effect.state, flags), moves);
      for (carry = 0; carry < chosen.size() && ++chosen[carry] == hearings[carry].size(); ++carry) {
        chosen[carry] = 0;
      }
    } while (carry < chosen.size());
  }

  /// Visits each choice of a future for every vertex in which not too many fail.
  void combine(const Plan& plan, const std::vector<Futures>& futures, Visitor& visitor) {
    const Words state = plan.state;
    std::uint32_t spare = spare_faults(state);
    const auto cost = [&](std::size_t v, std::size_t choice) {
      return futures[v].entries[choice] & ~state[field::entries + v] & entry::faulty;
    };
    std::vector<std::size_t> chosen(futures.size());
    std::vector<Word> next(state.begin(), state.end());
    ++next[field::round];
    Moves moves;
    for (std::size_t v = 0; v < futures.size();) {
      moves = plan.moves;
      for (std::size_t u = 0; u < futures.size(); ++u) {
        next[field::entries + u] = futures[u].entries[chosen[u]];
        if (!visitor.wants_moves) continue;
        const Moves& own = futures[u].moves[chosen[u]];
        moves.insert(moves.end(), own.begin(), own.end());
      }
      next[field::memory] = state[field::memory];
      arrive(next, moves, visitor);
      for (v = 0; v < futures.size(); ++v) {
        spare += cost(v, chosen[v]);
        ++chosen[v];
        if (chosen[v] < futures[v].entries.size() && cost(v, chosen[v]) <= spare) {
          spare -= cost(v, chosen[v]);
          break;
        }
        chosen[v] = 0;
      }
    }
  }

  void arrive(std::vector<Word>& state, const Moves& moves, Visitor& visitor) {
    hold_invariant(state, moves, visitor);
    if (has_ended(state)) {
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
