#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/harness/checking/explore/word_table.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "locus/models/graph/numberings.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus::synthesis {

using exploring::no_word;
using exploring::Word;
using exploring::Words;
using exploring::WordTable;

/// What some vertices' outputs must satisfy. It does not matter in which order they come.
struct Rule {
  /// Stands for the rule that the two ends of an edge agree whether they are matched.
  static constexpr Word pairing = no_word;

  std::vector<Vertex> scope;
  /// A place in Question::bans, or `pairing`.
  Word bans = 0;
};

/// One graph of a question.
struct Arena {
  Graph graph;
  /// As --graph takes it.
  std::string source;
  /// On an oriented ring, a vertex can rename its ports so that 0 leads on. So these are the only
  /// ones to try. Otherwise they are the plain ones.
  Numbering ports;
  /// Every vertex has one of its own, though that may ban nothing.
  std::vector<Rule> rules;
};

/// Is there an algorithm of so many rounds that keeps the rules on all these graphs?
struct Question {
  NamedModel model;
  std::uint32_t rounds = 0;
  /// None where the vertices have no identifiers.
  std::optional<Word> id_range;
  bool is_oriented = false;
  std::chrono::nanoseconds budget{};
  std::uint64_t memory = 0;

  std::vector<Arena> arenas;
  /// Each holds the forbidden lists of outputs, one after another.
  WordTable bans;
  /// How many outputs there are, unless it is a matching.
  Value values = 0;

  /// In a matching, an output is 0, or the partner's port plus 1.
  bool is_matching() const { return is_on_edges(model.parameters.family); }
  Value outputs_for(Port degree) const { return is_matching() ? degree + 1 : values; }
  /// Call it once the rest is set. `input` is for a model that names a file.
  void add_graph(Graph graph, std::string source, const InputSource& input);
};

/// A graph with identifiers and ports.
struct Labelling {
  const Arena* arena = nullptr;
  /// All 0 where there are none.
  std::vector<Word> ids;
  Numbering ports;
};

}  // namespace locus::synthesis
