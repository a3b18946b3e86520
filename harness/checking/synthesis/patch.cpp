#include "locus/harness/checking/synthesis/patch.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "locus/models/graph/properties.hpp"

namespace locus::synthesis {
namespace {

/// Fills places with distinct numbers from their pools, in every way.
class Filler {
 public:
  void add_pool(Word size) { pools_.emplace_back(size); }
  void add_place(Word& place) { places_.emplace_back(&place, pools_.size() - 1); }

  /// Some number from the last pool must be `least_top` or more.
  void fill(std::size_t next, Word least_top, const std::function<void()>& visit) {
    if (next == places_.size()) return visit();
    const auto [place, pool] = places_[next];
    std::vector<char>& taken = pools_[pool];
    for (Word number = next + 1 == places_.size() ? least_top : 0; number < taken.size();
         ++number) {
      if (taken[number] != 0) continue;
      taken[*place = number] = 1;
      fill(next + 1, pool + 1 == pools_.size() && number >= least_top ? 0 : least_top, visit);
      taken[number] = 0;
    }
  }

 private:
  std::vector<std::vector<char>> pools_;
  std::vector<std::pair<Word*, std::size_t>> places_;
};

/// Gives the places that are not kept the least numbers that are left.
void fill_rest(std::span<Word> numbers, const std::vector<bool>& is_kept) {
  std::vector<bool> is_taken(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (is_kept[i] && numbers[i] < numbers.size()) is_taken[numbers[i]] = true;
  }
  for (Word i = 0, next = 0; i < numbers.size(); ++i) {
    if (is_kept[i]) continue;
    while (is_taken[next]) ++next;
    numbers[i] = next++;
  }
}

class PatchMaker {
 public:
  PatchMaker(const Question& question, const Arena& arena)
      : question_(question),
        arena_(arena),
        graph_(arena.graph),
        distance_(graph_.vertex_count(), unreached),
        place_(graph_.vertex_count()) {}

  /// Two patches with the same `shape` give the same constraints.
  Patch make(const Rule& rule, std::vector<Word>& shape) {
    Patch patch{&arena_, &rule, {rule.scope}};
    std::vector<Vertex>& ball = patch.ball.vertices;
    walk_outwards(graph_, ball, distance_, question_.rounds);
    for (Word i = 0; i < ball.size(); ++i) place_[ball[i]] = i;
    shape = {rule.bans, static_cast<Word>(rule.scope.size())};
    for (const Vertex v : ball) {
      patch.ball.distances.push_back(distance_[v]);
      std::vector<Arc> seen;
      shape.insert(shape.end(), {no_word, graph_.degree(v)});
      const std::ptrdiff_t first = std::ssize(shape);
      for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); ++arc) {
        const std::uint32_t other = distance_[graph_.head(arc)];
        const bool is_paired = rule.bans == Rule::pairing && distance_[v] == 0 && other == 0;
        if (std::min(distance_[v], other) >= question_.rounds && !is_paired) continue;
        seen.push_back(arc);
        shape.push_back(2 * place_[graph_.head(arc)] +
                        (question_.is_oriented ? arena_.ports[arc] : 0));
      }
      std::sort(shape.begin() + first, shape.end());
      if (!question_.is_oriented && !seen.empty()) patch.arcs.push_back(std::move(seen));
    }
    for (const Vertex v : ball) distance_[v] = unreached;
    return patch;
  }

 private:
  const Question& question_;
  const Arena& arena_;
  const Graph& graph_;
  std::vector<std::uint32_t> distance_;
  std::vector<Word> place_;
};

}  // namespace

double Patch::ways(std::optional<Word> id_range) const {
  double count = 1;
  for (Word i = 0; id_range && i < ball.vertices.size(); ++i) count *= *id_range - i;
  for (const std::vector<Arc>& own : arcs) {
    for (Port i = 0; i < own.size(); ++i)
      count *= arena->graph.degree(arena->graph.tail(own[0])) - i;
  }
  return count;
}

void Patch::for_each_way(std::optional<Word> id_range, Word least_top,
                         const std::function<void(const Labelling&)>& visit) const {
  const Graph& graph = arena->graph;
  Labelling labelling{arena, std::vector<Word>(graph.vertex_count()), arena->ports};
  Filler filler;
  for (const std::vector<Arc>& own : arcs) {
    filler.add_pool(graph.degree(graph.tail(own[0])));
    for (const Arc arc : own) filler.add_place(labelling.ports[arc]);
  }
  if (id_range) {
    filler.add_pool(*id_range);
    for (const Vertex v : ball.vertices) filler.add_place(labelling.ids[v]);
  }
  filler.fill(0, least_top, [&] { visit(labelling); });
}

Labelling Patch::completed(Labelling labelling, bool has_ids) const {
  const Graph& graph = arena->graph;
  for (const std::vector<Arc>& own : arcs) {
    const Vertex v = graph.tail(own[0]);
    std::vector<bool> is_kept(graph.degree(v));
    for (const Arc arc : own) is_kept[arc - graph.first_arc(v)] = true;
    fill_rest(ports_at(graph, v, labelling.ports), is_kept);
  }
  std::vector<bool> is_kept(graph.vertex_count());
  for (const Vertex v : ball.vertices) is_kept[v] = true;
  if (has_ids) fill_rest(labelling.ids, is_kept);
  return labelling;
}

void for_each_patch(const Question& question,
                    const std::function<void(const Patch&, bool)>& visit) {
  WordTable shapes;
  std::vector<Word> shape;
  for (const Arena& arena : question.arenas) {
    PatchMaker maker(question, arena);
    for (const Rule& rule : arena.rules) {
      const Patch patch = maker.make(rule, shape);
      const Word known = shapes.size();
      visit(patch, shapes.add(shape) == known);
    }
  }
}

}  // namespace locus::synthesis
