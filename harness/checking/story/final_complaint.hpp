#pragma once

#include "locus/actors/network/network.hpp"
#include "locus/harness/checking/story/recorded_run.hpp"

namespace locus {

/// The checker's complaint at the end of a run, and which outputs it rests on.
class FinalComplaint {
 public:
  /// The run must have failed its check or broken an invariant.
  explicit FinalComplaint(const RecordedRun& run);

  /// Those that it names. If it names none, all.
  const std::vector<Vertex>& suspects() const { return suspects_; }
  /// Whether the checker would say the same if `v` had this output instead.
  bool stands_with(Vertex v, const Output& output) const;
  /// Later questions are asked with this output at `v`.
  void assume(Vertex v, Output output) { assumed_[v] = std::move(output); }

 private:
  Complaint judge(std::vector<Output> outputs) const;

  const Scenario& request_;
  const RunResult& result_;
  Network network_;
  std::vector<Output> assumed_;
  /// None if the checker needs its memory of the run to find it.
  Complaint words_;
  std::vector<Vertex> suspects_;
};

}  // namespace locus
