#pragma once

#include <concepts>
#include <tuple>

#include "locus/protocols/interface/protocol.hpp"

// Makes a Protocol of a plain class that is one vertex's state machine:
//
//   Machine(const Local&, const Shared&...);   Shared is what make_protocol was given
//   Output output() const;                     or any integer
//
//   void step(Round&);                         round style, or else
//   void on_start(Reaction&);                  event style
//   void on_message(Reaction&, Port, const Message&);
//
// These are optional:
//
//   void on_timer(Reaction&, std::uint32_t id);
//   void on_recovery(Reaction&);               after a crash, in which its timers were lost
//   static constexpr bool must_halt = true;    see Style::events_until_halt
//   std::string describe() const;              the state, for traces
//   static std::string describe_message(const Message&, const Shared&...);
//   static Message forge(const Message& honest, Random&, const Shared&...);

namespace locus {

template <class Machine>
concept RoundMachine = requires(Machine machine, Round& round) { machine.step(round); };

template <class Machine>
class MachineProgram final : public Program {
 public:
  template <class... Shared>
  explicit MachineProgram(const RunSetup& setup, const Shared&... shared) : first_(setup.first) {
    machines_.reserve(setup.last - setup.first);
    for (Vertex v = setup.first; v < setup.last; ++v) {
      as_vertex(v, [&] { machines_.emplace_back(Local(setup, v), shared...); });
    }
  }

  void step(std::span<Round> rounds) override {
    if constexpr (RoundMachine<Machine>) {
      for (Round& round : rounds) {
        as_vertex(round.index(), [&] { machine(round.index()).step(round); });
      }
    }
  }

  void react(const Stimulus& stimulus, Reaction& reaction) override {
    if constexpr (!RoundMachine<Machine>) {
      as_vertex(reaction.index(), [&] { dispatch(machine(reaction.index()), stimulus, reaction); });
    }
  }

  void prefetch(Vertex vertex) const override { __builtin_prefetch(&machines_[vertex - first_]); }

  Output output(Vertex vertex) override {
    Output answer;
    as_vertex(vertex, [&] {
      if constexpr (std::integral<decltype(machine(vertex).output())>) {
        answer = static_cast<std::int64_t>(machine(vertex).output());
      } else {
        answer = machine(vertex).output();
      }
    });
    return answer;
  }

  std::string describe(Vertex vertex) override {
    if constexpr (requires { machine(vertex).describe(); }) return machine(vertex).describe();
    return {};
  }

 private:
  Machine& machine(Vertex vertex) { return machines_[vertex - first_]; }

  template <class Action>
  static void as_vertex(Vertex vertex, const Action& action) {
    try {
      action();
    } catch (...) {
      blame(vertex);
    }
  }

  static void dispatch(Machine& target, const Stimulus& stimulus, Reaction& reaction) {
    using enum Stimulus::Kind;
    if (stimulus.kind == start) target.on_start(reaction);
    if (stimulus.kind == message) target.on_message(reaction, stimulus.port, stimulus.message);
    if constexpr (requires { &Machine::on_timer; }) {
      if (stimulus.kind == timer) target.on_timer(reaction, stimulus.timer);
    }
    if constexpr (requires { &Machine::on_recovery; }) {
      if (stimulus.kind == recovery) target.on_recovery(reaction);
    }
  }

  Vertex first_;
  std::vector<Machine> machines_;
};

template <class Machine, class... Shared>
class MachineProtocol : public Protocol {
 public:
  explicit MachineProtocol(std::string name, Shared... shared)
      : name_(std::move(name)), shared_(std::move(shared)...) {}

  std::string name() const override { return name_; }

  Style style() const override {
    if constexpr (requires { requires Machine::must_halt; }) return Style::events_until_halt;
    return RoundMachine<Machine> ? Style::rounds : Style::events;
  }

  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override {
    return std::apply(
        [&](const Shared&... all) {
          return std::make_unique<MachineProgram<Machine>>(setup, all...);
        },
        shared_);
  }

  Message forge(const Message& honest, Random& random) const override {
    if constexpr (requires { &Machine::forge; }) {
      return std::apply(
          [&](const Shared&... all) { return Machine::forge(honest, random, all...); }, shared_);
    }
    return Protocol::forge(honest, random);
  }

  std::string describe(const Message& message) const override {
    if constexpr (requires { &Machine::describe_message; }) {
      return std::apply(
          [&](const Shared&... all) { return Machine::describe_message(message, all...); },
          shared_);
    }
    return Protocol::describe(message);
  }

 private:
  std::string name_;
  std::tuple<Shared...> shared_;
};

/// The protocol keeps `shared`, so its machines may hold references to it.
template <class Machine, class... Shared>
std::shared_ptr<const Protocol> make_protocol(std::string name, Shared... shared) {
  return std::make_shared<MachineProtocol<Machine, Shared...>>(std::move(name),
                                                               std::move(shared)...);
}

}  // namespace locus
