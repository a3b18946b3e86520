#pragma once

#include <array>
#include <map>
#include <memory>

#include "locus/actors/faults/schedule.hpp"
#include "locus/actors/vertex/life.hpp"

namespace locus {

/// Takes the turns of the vertices that have a Twin. To the engine each is one vertex, which halts
/// when both copies have.
class TwinPrograms {
 public:
  /// `first` runs the first copies.
  TwinPrograms(const Protocol& protocol, Program& first, const RunSetup& setup,
               const FaultSchedule& schedule);

  void take_turn(const TurnInput& input, TurnEffects& effects, MarkLog& marks);

 private:
  struct Copy {
    Life life;
    /// What it has sent to itself, which the other must not hear.
    std::vector<Message> own_letters;
  };

  /// What one copy is given of the turn, if it takes one.
  std::optional<TurnInput> share_of(TurnInput input, bool is_second, Copy& copy,
                                    bool& is_claimed) const;
  /// Whether the copy gets this letter from its own vertex. An event's is then claimed.
  bool claims(PeerMessage& letter, Copy& copy, bool& is_claimed) const;
  bool deals_with(Vertex v, bool is_second, Vertex peer) const;

  Style style_;
  const FaultSchedule& schedule_;
  Problem second_problem_;
  std::vector<bool> has_twin_;
  RunSetup setup_;
  Program& first_;
  std::unique_ptr<Program> second_;
  std::map<Vertex, std::array<Copy, 2>> copies_;
};

}  // namespace locus
