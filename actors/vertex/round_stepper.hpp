#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "locus/actors/vertex/liars.hpp"
#include "locus/actors/vertex/life.hpp"
#include "locus/actors/vertex/programs.hpp"

namespace locus {

/// Whether a vertex that has asked to sleep until `wake_round` has nothing to wake it.
inline bool sleeps_through(const Round& round, std::uint32_t wake_round) {
  return round.number() < wake_round && round.received().empty() &&
         std::ranges::none_of(round.inbox(), &Message::operator bool);
}

/// The one place through which every engine takes a round's steps. The medium, and faults and
/// changes by round, happen here, as edits of inboxes and outboxes, so no engine or synchronizer
/// knows of them: to those, a vertex that stops has halted, and one that is absent is silent.
class RoundStepper {
 public:
  RoundStepper(const RunInput& input, VertexRange range, Programs& programs);

  /// Under `--reach all` each round needs extras, for what is addressed. A round that comes
  /// back asking to sleep is the engine's to honour; where faults could wake it, none does.
  [[gnu::always_inline]] void step(Context& context, std::span<Round> rounds) {
    is_plain_ ? honest_.step(rounds) : step_with_faults(context, rounds);
    programs_.log_operations(context);
  }

  /// The places of a vertex's boxes that may hold a message. A box has one for each link that ever
  /// exists, and where the network changes few of those may be there at a time.
  struct UsedPlaces {
    /// The engine fills this in before a step.
    std::vector<Port> inbox;
    /// The step fills this in, in order.
    std::vector<Port> outbox;
  };
  /// From now on a step looks only at those places. For a network that changes.
  void list_places() { used_.resize(range_.size()); }
  /// Null unless they are listed.
  UsedPlaces* used_places(Vertex v) { return used_.empty() ? nullptr : &used_[v - range_.first]; }

  /// Whether the vertex's protocol ran, or slept, in its latest round.
  bool has_run(Vertex v) const { return is_plain_ || states_[v - range_.first].step != Step::none; }

 private:
  struct State {
    Life life;
    /// In its latest round.
    Step step = Step::none;
    bool was_awaited = true;
    /// On a medium: the step that follows its latest broadcast.
    Moment deaf_in = -1;
  };

  void step_with_faults(Context& context, std::span<Round> rounds);
  /// Whether it surely steps, with just the inbox that the engine has. Then nothing need be copied.
  bool is_spared(const Round& round) const;
  void step_in_place(Context& context, std::span<Round> rounds);
  /// Takes the vertex through what is due before its step, and fills in the input for that.
  Step prepare(Context& context, const Round& round, TurnInput& input);
  void read_inbox(const Round& round, TurnInput& input);
  void go_on_air(const Round& round, const TurnEffects& effects);
  void fill_outbox(Round& round, TurnEffects& effects);
  void put(Round& round, Arc arc, Message message);
  void edit_messages(Context& context, Round& round);
  void tell_lies(Round& round);
  /// Whether the vertex no longer runs its protocol, and only tells the lies of the scenario.
  bool only_lies(Vertex v, Moment now) const;
  /// Halts the engine's round if the vertex will take no other.
  void close(Context& context, Round& round);

  const RunInput& input_;
  const Graph& graph_;
  VertexRange range_;
  Programs& programs_;
  /// For runs in which nothing befalls any vertex, and nobody looks on.
  Program& honest_;
  const FaultSchedule& schedule_;
  Liars liars_;
  /// Those that lie for a period of time, and so differently on each network.
  Liars timed_liars_;
  Medium medium_;
  bool is_plain_;
  bool may_step_in_place_;
  std::vector<State> states_;
  std::vector<UsedPlaces> used_;
};

}  // namespace locus
