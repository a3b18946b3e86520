#pragma once

#include <vector>

#include "locus/actors/core/context.hpp"
#include "locus/actors/core/run_input.hpp"
#include "locus/actors/network/script.hpp"
#include "locus/actors/vertex/cue_index.hpp"

namespace locus {

/// Makes a run follow its Script. A message with a cue bypasses the wires and the link layer, so
/// that nothing else can delay it or make up for its loss.
/// Different vertices may be used from different threads at once.
class ScriptRunner {
 public:
  explicit ScriptRunner(const RunInput& input);

  bool is_idle() const { return script_.empty(); }

  /// Call it for every message. Returns whether it had a cue, and so has been dealt with.
  /// `step` is the place of the sender's turn in the trace.
  bool carry(Context& context, Vertex v, Channel channel, const Frame& frame, std::size_t step);
  /// Call it for every timer. Returns how long it is to take.
  Time length_of(Time now, Vertex v, const Message& timer, Time usual);

 private:
  /// `copy` is yet to be given its fate.
  void launch(Context& context, Vertex v, Channel channel, Packet copy, Time arrival,
              bool is_dropped) const;

  const RunInput& input_;
  const Network& network_;
  const Script& script_;
  CueIndex messages_;
  CueIndex timers_;
  /// By vertex, how many of its messages had a cue.
  std::vector<std::uint32_t> carried_;
};

}  // namespace locus
