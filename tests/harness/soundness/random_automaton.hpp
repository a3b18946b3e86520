#pragma once

#include "harness/soundness/random_protocol.hpp"
#include "locus/harness/hosting/comparable_states.hpp"

namespace locus::test {

/// An event-style protocol with a few states that a seed stands for. It ignores many messages, and
/// may run for ever. After its start no turn makes more than one event, so few are ever on their
/// way.
class RandomAutomaton final : public Protocol {
 public:
  RandomAutomaton(std::uint64_t seed, Style style) : seed_(seed), style_(style) {}

  std::string name() const override { return "automaton"; }
  Style style() const override { return style_; }
  bool is_corruptible() const override { return true; }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override {
    return std::make_unique<Vertices>(seed_, setup.problem->graph->vertex_count());
  }

 private:
  class Vertices final : public Program, public ComparableStates {
   public:
    Vertices(std::uint64_t seed, Vertex size) : seed_(seed), states_(size) {}

    void restart(Vertex v) override { states_[v] = 0; }
    Output output(Vertex v) override { return static_cast<std::int64_t>(states_[v] / 2); }

    void react(const Stimulus& stimulus, Reaction& reaction) override {
      std::uint64_t& state = states_[reaction.index()];
      const std::uint64_t event = 64ULL * reaction.index() +
                                  8 * static_cast<std::uint64_t>(stimulus.kind) +
                                  4ULL * stimulus.port + stimulus.message.peek(0, 2);
      Random dice(derive_seed(seed_, "turn", 8 * event + state));
      // From some state on, each message is stale: it is ignored, or always gets the same answer.
      Random stale(derive_seed(seed_, "stale", event));
      if (stimulus.kind == Stimulus::Kind::message && state >= stale.below(8)) {
        if (stale.chance(0.4)) reaction.send(stimulus.port, RandomProtocol::word(stale.below(3)));
        return;
      }
      state = dice.chance(0.1) ? dice.below(6) : std::min<std::uint64_t>(state + dice.below(3), 5);
      for (int left = stimulus.kind == Stimulus::Kind::start ? 2 : 1; left > 0; --left) {
        if (reaction.degree() > 0 && dice.chance(0.65)) {
          const auto port = static_cast<Port>(dice.below(reaction.degree()));
          reaction.send(port, RandomProtocol::word(dice.below(3)));
        } else if (dice.chance(0.5)) {
          reaction.set_timer(std::chrono::milliseconds(1 + left), 1);
        } else if (dice.chance(0.3)) {
          reaction.cancel_timer(1);
        }
      }
      if (state == 5 && dice.chance(0.3)) reaction.halt();
    }

    std::optional<StateDigest> digest(Vertex v) override { return {{std::to_string(states_[v])}}; }
    bool renew(Vertex v) override {
      restart(v);
      return true;
    }
    void give_falls(Vertex /*v*/, std::span<const std::uint32_t> /*falls*/) override {}
    void watch_rounds() override {}

   private:
    std::uint64_t seed_;
    std::vector<std::uint64_t> states_;
  };

  std::uint64_t seed_;
  Style style_;
};

}  // namespace locus::test
