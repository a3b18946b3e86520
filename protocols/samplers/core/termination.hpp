#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "locus/protocols/interface/local.hpp"
#include "locus/protocols/interface/turn.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

namespace locus {

/// A connected component, whose lowest vertex starts the detectors' wave.
struct RootedComponent {
  /// In order of distance from the first.
  std::vector<Vertex> vertices;
  /// The largest such distance.
  std::uint32_t height = 0;
};

std::vector<RootedComponent> rooted_components(const Graph& graph);

/// What the vertices of an exact sampler share.
struct RootedModel {
  explicit RootedModel(std::shared_ptr<const LocalModel> local_model);

  std::shared_ptr<const LocalModel> model;
  std::vector<bool> is_root;
};

/// One vertex's part in finding out whether its whole component has finished. A wave from the root
/// builds a breadth-first tree of height h, and everybody gets the first `go` in round 3h + 2.
/// After that the reports are gathered up the tree and the verdict comes down, which takes 2h
/// rounds from the last report. Everybody gets each `go` in the same round.
class TerminationDetector {
 public:
  enum class Call : std::uint8_t { wait, go, stop };
  static constexpr unsigned tag_bits = 2;

  /// `attempt_rounds` bounds how far apart the reports of one attempt may be. A vertex stops if it
  /// has waited for longer than a run without faults can take.
  TerminationDetector(const Local& local, bool is_root, std::uint64_t attempt_rounds = 0);

  /// Once after each `go`.
  void report(bool finished);
  /// In every round from the report to the next call. `inbox` may be empty.
  Call step(std::span<const Message> inbox, std::span<Message> outbox);

  /// After a `wait`: how many of the coming steps would do nothing, unless a message came.
  std::uint64_t idle_steps() const;
  /// Stands for so many of those.
  void skip(std::uint64_t steps) { waited_ += steps; }

  static std::string describe(MessageReader& reader);

 private:
  void hear(Port port, const Message& message);
  void spread_wave(std::span<Message> outbox);
  Message news(std::uint64_t tag) const;
  Call resume();

  Vertex bound_;
  std::uint64_t patience_;
  bool is_root_;
  bool has_tree_ = false;
  /// Rounds since the last `go`, or since the start, in which step was called.
  std::uint64_t waited_ = 0;
  std::optional<std::uint64_t> depth_;
  std::uint64_t height_ = 0;
  std::optional<Port> parent_;
  std::vector<Port> children_;

  bool has_reported_ = false;
  bool has_passed_up_ = false;
  bool has_verdict_ = false;
  bool finished_ = true;
  std::size_t children_heard_ = 0;
  std::optional<std::uint64_t> resumes_at_;
};

/// A vertex that repeats attempts until the detectors agree that all have finished. A Trial has
///
///   Trial(const Local&, const LocalModel&);
///   void begin(Round&, std::uint32_t length);    the length doubles each time
///   std::optional<bool> step(Round&);            when the attempt is over, whether it has finished
///
/// and must end each attempt in the same round everywhere. Its messages start with the tag 0.
template <class Trial>
class RepeatUntilFinished {
 public:
  RepeatUntilFinished(const Local& local, const RootedModel& shared)
      : trial_(local, *shared.model), detector_(local, shared.is_root[local.index()]) {}

  void step(Round& round) {
    std::span<const Message> inbox = round.inbox();
    if (is_running_) {
      const std::optional<bool> finished = trial_.step(round);
      if (!finished) return;
      detector_.report(*finished);
      inbox = {};
    }
    if (asleep_from_) detector_.skip(round.number() - *std::exchange(asleep_from_, std::nullopt));
    const TerminationDetector::Call call = detector_.step(inbox, round.outbox());
    is_running_ = call == TerminationDetector::Call::go;
    if (is_running_) trial_.begin(round, 1U << std::min(attempts_++, 30U));
    if (call == TerminationDetector::Call::stop) round.halt();
    // A vertex that faults may take down has extras. It could not tell that from its sleep.
    if (call != TerminationDetector::Call::wait || round.extras() != nullptr) return;
    asleep_from_ = round.number() + 1;
    round.sleep_until(
        std::min<std::uint64_t>(*asleep_from_ + detector_.idle_steps(), Round::no_round));
  }

  Value output() const { return trial_.value(); }
  std::string describe() const {
    return trial_.describe() + (is_running_ ? "" : ", waiting for the verdict");
  }
  static std::string describe_message(const Message& message, const RootedModel& /*shared*/) {
    MessageReader reader(message);
    if (message.peek(0, TerminationDetector::tag_bits) != 0)
      return TerminationDetector::describe(reader);
    reader.get(TerminationDetector::tag_bits);
    return Trial::describe_message(reader);
  }

 private:
  Trial trial_;
  TerminationDetector detector_;
  std::uint32_t attempts_ = 0;
  bool is_running_ = false;
  std::optional<std::uint32_t> asleep_from_;
};

}  // namespace locus
