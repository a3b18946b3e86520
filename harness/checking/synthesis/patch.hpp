#pragma once

#include <functional>
#include <vector>

#include "locus/harness/checking/synthesis/question.hpp"

namespace locus::synthesis {

/// The part of a graph that some vertices see within the rounds.
struct Ball {
  /// Nearest first, and their distances.
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> distances;
};

/// A rule with all that its vertices can see. Only the identifiers and ports there decide which
/// views meet in it, so no more need be tried.
struct Patch {
  const Arena* arena = nullptr;
  const Rule* rule = nullptr;
  Ball ball;
  /// Those whose ports matter, by the vertex that they leave.
  std::vector<std::vector<Arc>> arcs;

  /// In how many ways it can be given ports, and identifiers below `id_range`.
  double ways(std::optional<Word> id_range) const;
  /// Shows each way in which an identifier is `least_top` or more. Outside the patch, the labelling
  /// means nothing.
  void for_each_way(std::optional<Word> id_range, Word least_top,
                    const std::function<void(const Labelling&)>& visit) const;
  /// Gives the rest of the graph identifiers and ports too.
  Labelling completed(Labelling labelling, bool has_ids) const;
};

/// Shows the patch of each rule. It is not new if it is plainly like an earlier one.
void for_each_patch(const Question& question,
                    const std::function<void(const Patch&, bool is_new)>& visit);

}  // namespace locus::synthesis
