#include <algorithm>
#include <numeric>

#include "locus/actors/engines/engines.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// The vertices that one thread steps, and what they have cost.
struct alignas(64) Part {
  std::vector<Vertex> running;
  Traffic traffic;
  MarkLog marks;
  std::optional<ProtocolFailure> failure;
  std::vector<Round> rounds;
  std::vector<Message> outboxes;
};

class Lockstep {
 public:
  Lockstep(const RunInput& input, Monitor& monitor)
      : input_(input),
        graph_(input.graph()),
        monitor_(monitor),
        program_(input.protocol.instantiate(input.setup(0, graph_.vertex_count()))),
        inboxes_(graph_.arc_count()),
        next_inboxes_(graph_.arc_count()) {
    const std::vector<Vertex> bounds = split_vertices(graph_, input.options);
    parts_.resize(bounds.size() - 1);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i].running.resize(bounds[i + 1] - bounds[i]);
      std::iota(parts_[i].running.begin(), parts_[i].running.end(), bounds[i]);
      parts_[i].outboxes.resize(
          std::min(graph_.arc_count(), std::max(batch_arcs, graph_.max_degree())));
    }
  }

  RunResult run() {
    RunResult result;
    while (step_all(result)) {
      std::swap(inboxes_, next_inboxes_);
      ++round_;
    }
    result.cost.rounds = round_;
    for (const Part& part : parts_) {
      result.cost += {.traffic = part.traffic, .marks = part.marks.counts};
    }
    if (result.status == RunStatus::complete) {
      result.outputs.reserve(graph_.vertex_count());
      for (Vertex v = 0; v < graph_.vertex_count(); ++v) program_->collect(v, result.outputs);
    }
    return result;
  }

 private:
  // A batch shares one call of the program, and its outboxes stay in the first-level cache.
  static constexpr std::size_t batch_vertices = 64;
  static constexpr Arc batch_arcs = 512;

  /// One round. Returns whether another follows.
  bool step_all(RunResult& result) {
    if (parts_.size() == 1) {
      step(parts_[0]);
    } else {
      parallel_for(parts_.size(), input_.options.threads, [&](std::size_t i) { step(parts_[i]); });
    }
    std::uint64_t running = 0;
    for (const Part& part : parts_) {
      running += part.running.size();
      if (!part.failure) continue;
      result.status = RunStatus::protocol_error;
      result.error = input_.explain(*part.failure, round_);
      return false;
    }
    if (running > 0 && round_ >= input_.options.max_rounds) {
      result.status = RunStatus::round_limit;
      result.error = input_.explain_round_limit(running);
      return false;
    }
    monitor_.progress("round", round_, 0);
    return running > 0;
  }

  void step(Part& part) {
    std::size_t kept = 0;
    try {
      for (std::size_t next = 0; next < part.running.size(); next += part.rounds.size()) {
        monitor_.check();
        gather_batch(part, next);
        program_->step(part.rounds);
        for (const Round& round : part.rounds) {
          deliver(round, part.traffic);
          if (!round.halted()) part.running[kept++] = round.index();
        }
      }
    } catch (const ProtocolFailure& failure) {
      part.failure = failure;
    }
    part.running.resize(kept);
  }

  void gather_batch(Part& part, std::size_t next) {
    part.rounds.clear();
    const std::size_t end = std::min(part.running.size(), next + batch_vertices);
    for (std::size_t used = 0; next < end; ++next) {
      const Vertex v = part.running[next];
      if (used + graph_.degree(v) > part.outboxes.size()) break;
      part.rounds.emplace_back(input_.stream(v), round_, inbox(v), part.outboxes.data() + used,
                               part.marks);
      used += graph_.degree(v);
    }
  }

  void deliver(const Round& round, Traffic& traffic) {
    Arc arc = graph_.first_arc(round.index());
    for (Message& message : round.outbox()) {
      inboxes_[arc] = Message();
      if (message) {
        input_.check_size(round.index(), message);
        traffic.count_protocol_message(message.bits());
        next_inboxes_[graph_.reverse(arc)] = std::move(message);
      }
      ++arc;
    }
  }

  std::span<const Message> inbox(Vertex v) const {
    return {inboxes_.data() + graph_.first_arc(v), graph_.degree(v)};
  }

  const RunInput& input_;
  const Graph& graph_;
  Monitor& monitor_;
  std::unique_ptr<Program> program_;
  std::vector<Message> inboxes_;
  std::vector<Message> next_inboxes_;
  std::vector<Part> parts_;
  std::uint32_t round_ = 0;
};

}  // namespace

RunResult run_lockstep(const RunInput& input, Monitor& monitor) {
  if (input.protocol.style() != Style::rounds) {
    throw InputError("--engine lockstep runs rounds, and {} is an event-style protocol",
                     input.protocol.name());
  }
  return Lockstep(input, monitor).run();
}

}  // namespace locus
