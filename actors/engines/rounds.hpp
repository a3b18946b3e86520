#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "locus/actors/engines/alarms.hpp"
#include "locus/actors/engines/letters.hpp"
#include "locus/actors/synchronizers/inboxes.hpp"
#include "locus/actors/vertex/round_stepper.hpp"

namespace locus {

/// Takes a range of vertices through whole rounds, in the order of their numbers and with no
/// events. A round costs nothing for the vertices that sleep through it or have halted.
class Rounds {
 public:
  /// A message to a vertex outside the range, and its sender's arc.
  using Leaving = std::pair<Arc, Message>;

  /// A thread takes each part: the vertices from bounds[i] up to bounds[i + 1].
  Rounds(const RunInput& input, const std::vector<Vertex>& bounds, const Monitor& monitor);

  /// Steps those who are awake. No round may be left out but those before next_round(). The first
  /// failure, if there is one, is returned and ends the run.
  std::optional<RunFailure> take(std::uint32_t round);
  /// The next round in which anything happens here, unless a message comes from outside.
  std::uint32_t next_round() const;

  /// What the last round sent out of the range, in the order of the arcs.
  std::vector<Leaving>& leaving() { return leaving_; }
  /// A message that was sent in the last round from outside the range, to the tail of `arc`.
  void receive(Arc arc, Message& message);

  /// How many vertices the run still waits for.
  Vertex unfinished() const;
  /// How many were stopped by the limit on rounds.
  Vertex at_limit() const { return at_limit_; }
  /// From the first of the range: the round of each vertex's last step, or Round::no_round.
  std::span<const std::uint32_t> last_rounds() const { return last_rounds_; }
  /// Whether some step has called Turn::busy.
  bool was_busy() const;
  /// The protocol's share.
  RunCost cost() const;
  /// How many of its messages faults have lost, or were for vertices of the range that had halted
  /// before.
  std::uint64_t undeliverable() const;

  /// After the last round.
  void collect(std::vector<Output>& outputs);

 private:
  enum class State : std::uint8_t { awake, asleep, halted };

  /// The vertices that one thread steps, and what they have done.
  struct alignas(64) Part {
    explicit Part(VertexRange own) : range(own), alarms(own) {}

    VertexRange range;
    Alarms alarms;
    /// In order.
    std::vector<Vertex> awake;
    Context context;
    std::uint64_t undeliverable = 0;
    std::optional<RunFailure> failure;

    // The present batch.
    std::vector<Round> rounds;
    std::vector<TurnExtras> extras;

    // The present round.
    bool has_halts = false;
    /// Who asked to sleep, and until when.
    std::vector<std::pair<Vertex, std::uint32_t>> dozing;
    /// The sleepers of any part that were written to.
    std::vector<Vertex> roused;
    std::vector<Leaving> leaving;
    std::vector<Letters::Posted> letters;
    /// Where places are listed: the senders' arcs on which a message went to an inbox.
    std::vector<Arc> delivered;
  };

  // A batch shares one call of the program, and its messages stay in the first-level cache.
  static constexpr std::size_t batch_vertices = 64;
  static constexpr Arc batch_arcs = 512;
  /// Below this mean degree, looking at every place is quicker than listing the used ones.
  static constexpr Arc least_listed_degree = 8;

  void each_part(std::size_t work, const std::function<void(Part&)>& action);
  void wake_sleepers();
  void step(Part& part);
  void gather_batch(Part& part, std::size_t next);
  /// With `all_listen`, every receiver is known to be awake and in the range.
  template <bool all_listen, bool lists_places>
  void deliver_batch(Part& part);
  /// Counts a message, and returns whether it is for an inbox. Otherwise it is taken away.
  template <bool all_listen>
  bool admit(Part& part, Vertex sender, Arc arc, Message& message);
  void deliver_listed(Part& part, const Round& round);
  /// Notes that the inbox of the arc's tail has a message on it.
  void list_place(Vertex v, Arc arc);
  void post_letters(const Round& round, Part& part);
  /// Takes those who have halted or fallen asleep off the part's list.
  void retire(Part& part);
  void stop_at_limit();

  State& state(Vertex v) { return states_[v - range_.first]; }

  const RunInput& input_;
  const Graph& graph_;
  const Monitor& monitor_;
  VertexRange range_;
  Programs programs_;
  RoundStepper stepper_;
  /// As in RoundStepper::list_places.
  bool lists_places_;
  std::optional<Inboxes> inboxes_;
  std::optional<Letters> letters_;
  /// They change only between rounds, so that any thread may read them.
  std::vector<State> states_;
  std::vector<std::uint32_t> last_rounds_;
  std::vector<Part> parts_;
  /// The sleepers who have a message for the next round.
  std::vector<Vertex> roused_;
  std::vector<Leaving> leaving_;
  std::uint32_t round_ = 0;
  bool all_listen_ = false;
  Vertex at_limit_ = 0;
};

}  // namespace locus
