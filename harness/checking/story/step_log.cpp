#include "locus/harness/checking/story/step_log.hpp"

#include <set>

#include "locus/models/base/error.hpp"

namespace locus {
namespace {

LoggedMessage on_port(const RunSetup& setup, Vertex v, Port port, const Message& message) {
  const Graph& graph = *setup.problem->graph;
  const Arc arc = setup.ports != nullptr ? (*setup.ports)[v][port].arc : graph.first_arc(v) + port;
  return {graph.head(arc), message, port};
}

StepEffects common_effects(const Turn& turn) {
  StepEffects effects{.halted = turn.halted()};
  if (turn.extras() == nullptr) return effects;
  for (const Addressed& letter : turn.extras()->sent) {
    effects.sent.push_back({letter.vertex, letter.message, std::nullopt});
  }
  return effects;
}

StepEffects effects_of(const RunSetup& setup, const Round& round) {
  StepEffects effects = common_effects(round);
  for (Port port = 0; port < round.degree(); ++port) {
    const Message& message = round.outbox()[port];
    if (message) effects.sent.push_back(on_port(setup, round.index(), port, message));
  }
  return effects;
}

StepEffects effects_of(const RunSetup& setup, Reaction& reaction) {
  StepEffects effects = common_effects(reaction);
  for (const auto& [port, message] : reaction.sent()) {
    effects.sent.push_back(on_port(setup, reaction.index(), port, message));
  }
  for (const Reaction::Timer& timer : reaction.timers()) effects.timers_set.push_back(timer.value);
  effects.timers_cancelled = reaction.cancelled();
  return effects;
}

}  // namespace

class StepLog::Noting final : public Program {
 public:
  Noting(const StepLog& log, const RunSetup& setup)
      : log_(log), setup_(setup), program_(log.protocol_.instantiate(setup)) {}

  void step(std::span<Round> rounds) override {
    if (log_.is_full()) return program_->step(rounds);
    for (Round& round : rounds) {
      LoggedStep& step = open(round, round.number());
      for (Port port = 0; port < round.degree(); ++port) {
        const Message& message = round.inbox()[port];
        if (message) step.received.push_back(on_port(setup_, step.vertex, port, message));
      }
      for (const Addressed& letter : round.received()) {
        step.received.push_back({letter.vertex, letter.message, std::nullopt});
      }
      if (const TurnExtras* extras = round.extras()) {
        step.notices.assign(extras->notices.begin(), extras->notices.end());
      }
      noting_errors(step, [&] { program_->step({&round, 1}); });
      step.effects = effects_of(setup_, round);
    }
  }

  void react(const Stimulus& stimulus, Reaction& reaction) override {
    if (log_.is_full()) return program_->react(stimulus, reaction);
    LoggedStep& step = open(reaction, reaction.turn());
    step.stimulus = stimulus;
    step.now = reaction.now();
    step.chain = reaction.round();
    if (stimulus.kind == Stimulus::Kind::message) {
      step.received.push_back(on_port(setup_, step.vertex, stimulus.port, stimulus.message));
    } else if (stimulus.kind == Stimulus::Kind::receive) {
      step.received.push_back(
          {setup_.vertex_with(stimulus.sender).value_or(0), stimulus.message, std::nullopt});
    }
    noting_errors(step, [&] { program_->react(stimulus, reaction); });
    step.effects = effects_of(setup_, reaction);
  }

  void restart(Vertex vertex) override {
    restarted_.insert(vertex);
    program_->restart(vertex);
  }
  std::optional<std::uint32_t> message_width() const override { return program_->message_width(); }
  Output output(Vertex vertex) override { return program_->output(vertex); }
  void collect(Vertex vertex, std::vector<Output>& row) override { program_->collect(vertex, row); }
  std::string describe(Vertex vertex) override { return program_->describe(vertex); }

 private:
  LoggedStep& open(const Turn& turn, std::uint32_t number) {
    const Vertex v = turn.index();
    LoggedStep& step = log_.steps_.emplace_back();
    step.vertex = v;
    step.number = number;
    step.degree = turn.degree();
    if (setup_.ports != nullptr) step.ports = (*setup_.ports)[v];
    step.restarted = restarted_.erase(v) > 0;
    return step;
  }

  template <class Call>
  static void noting_errors(LoggedStep& step, const Call& call) {
    try {
      call();
    } catch (const std::exception& error) {
      step.effects.error = error.what();
      throw;
    }
  }

  const StepLog& log_;
  RunSetup setup_;
  std::unique_ptr<Program> program_;
  std::set<Vertex> restarted_;
};

std::unique_ptr<Program> StepLog::instantiate(const RunSetup& setup) const {
  seed_ = setup.seed;
  if (setup.ports != nullptr) first_ports_ = *setup.ports;
  return std::make_unique<Noting>(*this, setup);
}

StepLog::Repeat::Repeat(const StepLog& log, const Problem& problem, Vertex vertex)
    : in_rounds_(log.style() == Style::rounds),
      ports_(log.first_ports_),
      setup_{.problem = &problem,
             .seed = log.seed_,
             .first = vertex,
             .last = vertex + 1,
             .ports = ports_.empty() ? nullptr : &ports_},
      program_(log.protocol_.instantiate(setup_)) {}

StepEffects StepLog::Repeat::take(const LoggedStep& step) {
  const Vertex v = step.vertex;
  if (!ports_.empty()) ports_[v] = step.ports;
  const RandomStream stream{setup_.seed, setup_.sample, v};
  MarkLog marks;
  TurnExtras extras{.reach = setup_.problem->reach_all ? &setup_ : nullptr,
                    .ports = ports_.empty() ? nullptr : &ports_[v],
                    .notices = step.notices};
  try {
    if (step.restarted) program_->restart(v);
    if (!in_rounds_) {
      Reaction reaction(stream, step.number, step.degree, marks, step.now, step.chain);
      reaction.attach(extras);
      program_->react(step.stimulus, reaction);
      return effects_of(setup_, reaction);
    }
    std::vector<Message> inbox(step.degree);
    std::vector<Message> outbox(step.degree);
    std::vector<Addressed> letters;
    for (const auto& [sender, message, port] : step.received) {
      if (port) {
        inbox[*port] = message;
      } else {
        letters.push_back({setup_.id_of(sender), message, sender});
      }
    }
    extras.received = letters;
    Round round(stream, step.number, inbox, outbox.data(), marks);
    round.attach(extras);
    program_->step({&round, 1});
    return effects_of(setup_, round);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

}  // namespace locus
