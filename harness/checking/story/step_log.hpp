#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/protocols/interface/protocol.hpp"

namespace locus {

struct LoggedMessage {
  /// The sender of one that was received, and the receiver of one that was sent.
  Vertex peer = 0;
  Message message;
  /// None for an addressed message.
  std::optional<Port> port;
};

/// What a vertex did in one step.
struct StepEffects {
  std::vector<LoggedMessage> sent;
  std::vector<Message> timers_set;
  std::vector<Message> timers_cancelled;
  bool halted = false;
  /// Why the protocol broke in this step, if it did.
  std::optional<std::string> error;
};

/// One step of a vertex, with all that it takes to repeat it.
struct LoggedStep {
  Vertex vertex = 0;
  /// The round, or in the event style how many steps the vertex has taken before.
  std::uint32_t number = 0;
  Port degree = 0;
  /// Empty unless the network changes.
  PortTable ports;
  /// The vertex was replaced by a new one just before.
  bool restarted = false;
  std::vector<LoggedMessage> received;

  // In the event style.
  Stimulus stimulus;
  Duration now{};
  std::uint32_t chain = 0;
  // In the round style.
  std::vector<Stimulus> notices;

  StepEffects effects;
};

/// Stands in for a protocol in one run on one thread, and notes its first steps.
class StepLog final : public Protocol {
 public:
  StepLog(const Protocol& protocol, std::size_t most_steps)
      : protocol_(protocol), most_steps_(most_steps) {}

  const std::vector<LoggedStep>& steps() const { return steps_; }
  bool is_full() const { return steps_.size() >= most_steps_; }

  /// Makes one vertex anew and takes it through steps like those of the log.
  class Repeat {
   public:
    Repeat(const StepLog& log, const Problem& problem, Vertex vertex);
    Repeat(const Repeat&) = delete;
    Repeat& operator=(const Repeat&) = delete;

    StepEffects take(const LoggedStep& step);
    Output output() { return program_->output(setup_.first); }

   private:
    bool in_rounds_;
    std::vector<PortTable> ports_;
    RunSetup setup_;
    std::unique_ptr<Program> program_;
  };

  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override;

  std::string name() const override { return protocol_.name(); }
  std::string runtime() const override { return protocol_.runtime(); }
  Style style() const override { return protocol_.style(); }
  Message forge(const Message& honest, Random& random) const override {
    return protocol_.forge(honest, random);
  }
  Message lie(const Message& honest, std::span<const Message> heard,
              Random& random) const override {
    return protocol_.lie(honest, heard, random);
  }
  bool is_corruptible() const override { return protocol_.is_corruptible(); }
  std::string describe(const Message& message) const override {
    return protocol_.describe(message);
  }
  std::string describe_timer(const Message& timer) const override {
    return protocol_.describe_timer(timer);
  }

 private:
  class Noting;

  const Protocol& protocol_;
  std::size_t most_steps_;
  mutable std::uint64_t seed_ = 0;
  mutable std::vector<PortTable> first_ports_;
  mutable std::vector<LoggedStep> steps_;
};

}  // namespace locus
