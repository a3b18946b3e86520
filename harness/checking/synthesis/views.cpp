#include "locus/harness/checking/synthesis/views.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace locus::synthesis {

const std::vector<Word>& Views::look(const Labelling& labelling, const Ball& ball) {
  const Graph& graph = labelling.arena->graph;
  now_.resize(graph.vertex_count());
  before_.resize(graph.vertex_count());
  for (const Vertex v : ball.vertices)
    now_[v] = table_.add(std::array{no_word, labelling.ids[v], graph.degree(v)});
  for (std::uint32_t left = rounds_; left > 0; --left) {
    now_.swap(before_);
    for (std::size_t i = 0; i < ball.vertices.size() && ball.distances[i] < left; ++i) {
      const Vertex v = ball.vertices[i];
      words_.assign(1 + std::size_t{2} * graph.degree(v), before_[v]);
      for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
        words_[1 + 2 * labelling.ports[arc]] = labelling.ports[graph.reverse(arc)];
        words_[2 + 2 * labelling.ports[arc]] = before_[graph.head(arc)];
      }
      now_[v] = table_.add(words_);
    }
  }
  return now_;
}

const std::vector<Word>& Views::look(const Labelling& labelling) {
  const std::vector<Vertex> zeros(labelling.ids.size());
  Ball all{zeros, zeros};
  std::iota(all.vertices.begin(), all.vertices.end(), 0);
  return look(labelling, all);
}

Words Views::constraint(const Labelling& labelling, const Rule& rule) {
  words_.assign(1, rule.bans);
  if (rule.bans != Rule::pairing) {
    for (const Vertex v : rule.scope) words_.push_back(now_[v]);
    std::sort(words_.begin() + 1, words_.end());
    return words_;
  }
  const Graph& graph = labelling.arena->graph;
  const Arc arc = graph.find_arc(rule.scope[0], rule.scope[1]).value();
  std::array ends{std::array{now_[rule.scope[0]], labelling.ports[arc]},
                  std::array{now_[rule.scope[1]], labelling.ports[graph.reverse(arc)]}};
  std::ranges::sort(ends);
  for (const auto& end : ends) words_.insert(words_.end(), end.begin(), end.end());
  return words_;
}

Port Views::degree(Word view) const {
  const Words words = table_[view];
  return words[0] == no_word ? words[2] : static_cast<Port>(words.size() / 2);
}

}  // namespace locus::synthesis
