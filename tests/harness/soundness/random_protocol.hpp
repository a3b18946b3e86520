#pragma once

#include "locus/protocols/interface/protocol.hpp"

namespace locus::test {

/// A small protocol that a seed stands for. All that happens to a vertex goes into a hash, which
/// decides what it does next and is often its output. So runs that differ mostly end differently.
class RandomProtocol final : public Protocol {
 public:
  /// It breaks if the longer of a turn's two timers fires first, as with `swaps_timers` it must.
  RandomProtocol(std::uint64_t seed, Style style, bool swaps_timers = false)
      : seed_(seed), style_(style), swaps_timers_(swaps_timers) {}

  std::string name() const override { return "random"; }
  Style style() const override { return style_; }
  bool is_corruptible() const override { return true; }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override {
    return std::make_unique<Vertices>(*this, setup);
  }

  static Message word(std::uint64_t value) { return std::move(Message().put(value, 2)); }

 private:
  class Vertices final : public Program {
   public:
    Vertices(const RandomProtocol& protocol, const RunSetup& setup)
        : protocol_(protocol), setup_(setup), states_(setup.problem->graph->vertex_count()) {
      for (Vertex v = setup.first; v < setup.last; ++v) restart(v);
    }

    void restart(Vertex v) override {
      State& it = states_[v];
      it = {.hash = protocol_.seed_, .stable = it.stable};
      it.take(v, it.stable);
      const Local local(setup_, v);
      for (Port port = 0; port < local.degree(); ++port) {
        it.take(local.is_up(port) ? 1 : 0, local.neighbour_id(port));
      }
    }

    void step(std::span<Round> rounds) override {
      for (Round& round : rounds) {
        State& it = states_[round.index()];
        it.take(round.number(), 0);
        for (const Message& message : round.inbox()) it.take(1, value_of(message));
        for (const Addressed& letter : round.received())
          it.take(letter.id, value_of(letter.message));
        if (round.extras() != nullptr) {
          for (const Stimulus& notice : round.extras()->notices) it.take(notice);
        }
        Random dice(it.hash);
        for (Port port = 0; port < round.degree(); ++port) {
          if (dice.chance(0.7)) round.send(port, word(dice.below(2)));
        }
        finish(it, round, dice, 1);
        if (round.number() >= 2 && it.turns >= 2) round.halt();
        if (dice.chance(0.15)) round.sleep_until(round.number() + 2);
      }
    }

    void react(const Stimulus& stimulus, Reaction& reaction) override {
      State& it = states_[reaction.index()];
      it.take(stimulus);
      if (stimulus.kind == Stimulus::Kind::timer) {
        if (stimulus.message == word(3) && it.awaits_shorter)
          throw ProtocolFailure(reaction.index(), "the longer timer came first");
        if (stimulus.message == word(2)) it.awaits_shorter = false;
      }
      Random dice(it.hash);
      const double zeal = stimulus.kind == Stimulus::Kind::start ? 0.6 : 0.3;
      while (it.deeds > 0 && reaction.degree() > 0 && dice.chance(zeal)) {
        --it.deeds;
        const auto port = static_cast<Port>(dice.below(reaction.degree()));
        reaction.send(port, word(dice.below(2)));
      }
      const auto delay = [&](int tenths) { return std::chrono::microseconds(100 * tenths); };
      if (it.deeds > 1 && dice.chance(0.15)) {
        it.deeds -= 2;
        reaction.set_timer(delay(protocol_.swaps_timers_ ? 5 : 20), word(3));
        it.awaits_shorter = true;
        reaction.set_timer(delay(protocol_.swaps_timers_ ? 20 : 5), word(2));
      } else if (it.deeds > 0 && dice.chance(0.35)) {
        --it.deeds;
        const int tenths = dice.chance(0.7) ? 20 : 5;
        reaction.set_timer(delay(tenths), word(dice.below(2)));
      } else if (dice.chance(0.1)) {
        reaction.cancel_timer(word(0));
      }
      finish(it, reaction, dice, it.deeds);
    }

    Output output(Vertex v) override { return states_[v].output; }

   private:
    struct State {
      std::uint64_t hash = 0;
      std::uint64_t stable = 0;
      int turns = 0;
      /// How many more messages and timers it has, so that every run ends.
      int deeds = 2;
      bool awaits_shorter = false;
      Output output;

      void take(std::uint64_t a, std::uint64_t b) {
        hash = Random(hash + 64 * a + 4096 * b).bits();
      }
      void take(const Stimulus& it) {
        take(static_cast<std::uint64_t>(it.kind), it.port + 8 * it.sender);
        take(2, value_of(it.message));
      }
    };

    static std::uint64_t value_of(const Message& message) {
      return message ? 1 + message.peek(0, 2) : 0;
    }

    void finish(State& it, Turn& turn, Random& dice, int deeds) const {
      ++it.turns;
      if (setup_.problem->reach_all && deeds > 0 && dice.chance(0.4)) {
        --it.deeds;
        const std::uint64_t receiver = dice.below(states_.size());
        turn.send_to(receiver, word(dice.below(2)));
      }
      if (dice.chance(0.8)) it.output = static_cast<std::int64_t>(it.hash % 1000);
      if (dice.chance(0.5)) it.stable = it.hash % 3;
      if (dice.chance(0.3)) turn.halt();
    }

    const RandomProtocol& protocol_;
    RunSetup setup_;
    std::vector<State> states_;
  };

  std::uint64_t seed_;
  Style style_;
  bool swaps_timers_;
};

}  // namespace locus::test
