#include <algorithm>

#include "locus/harness/checking/explore/space.hpp"

namespace locus::exploring {

// The part of Space that makes vertices and edges come and go.

namespace {

bool has_move(const Moves& moves, Move::Kind kind, Arc arc) {
  return std::ranges::any_of(moves,
                             [&](const Move& it) { return it.kind == kind && it.detail == arc; });
}

}  // namespace

void Space::for_each_change(Plan& plan, const std::function<void()>& use, Vertex from) const {
  if (!powers_.churn) return use();
  for_each_edge_change(plan, use, 0);
  for (Vertex v = from; v < world_.size(); ++v) {
    const Word was = plan.entry_of(v);
    const bool joins = (was & entry::absent) != 0;
    if (!joins && !may_be_struck(plan.state, v)) continue;
    plan.entry_of(v) =
        joins ? was ^ entry::absent : (was | entry::absent | entry::faulty) + entry::strike;
    plan.moves.push_back({joins ? Move::Kind::join : Move::Kind::leave, v});
    for_each_change(plan, use, v + 1);
    plan.moves.pop_back();
    plan.entry_of(v) = was;
  }
}

void Space::for_each_edge_change(Plan& plan, const std::function<void()>& use, Arc from) const {
  use();
  const Graph& graph = world_.graph();
  const std::span<Word> gaps = std::span(plan.state).subspan(world_.first_gap(), powers_.strikes);
  const std::vector<Word> were(gaps.begin(), gaps.end());
  for (Arc arc = from; arc < graph.arc_count() && were != std::vector(were.size(), gap::spent);
       ++arc) {
    const Word ends = plan.entry_of(graph.tail(arc)) | plan.entry_of(graph.head(arc));
    if (graph.reverse(arc) < arc || (ends & entry::absent) != 0) continue;
    const auto change = [&](Word old_gap, Word new_gap, std::initializer_list<Move::Kind> kinds) {
      const auto place = std::ranges::find(gaps, old_gap);
      if (place == gaps.end()) return false;
      *place = new_gap;
      std::ranges::sort(gaps, std::greater());
      for (const Move::Kind kind : kinds) plan.moves.push_back({kind, graph.tail(arc), arc});
      for_each_edge_change(plan, use, arc + 1);
      plan.moves.resize(plan.moves.size() - kinds.size());
      std::ranges::copy(were, gaps.begin());
      return true;
    };
    using enum Move::Kind;
    if (change(gap::of(arc), gap::spent, {add_edge})) continue;
    change(gap::unused, gap::of(arc), {remove_edge});
    change(gap::unused, gap::spent, {remove_edge, add_edge});
  }
}

void Space::tell_of_changes(Words before, Plan& plan, const Visitor& visitor) {
  const Graph& graph = world_.graph();
  const auto tell = [&](Vertex v, Cause cause, Words list) {
    const Transition& effect = befall(v, plan.entry_of(v), cause, 0, list, plan.moves, visitor);
    plan.moves.push_back({.kind = Move::Kind::follow, .vertex = v, .effect = &effect});
  };
  for (Vertex v = 0; v < world_.size() && powers_.churn; ++v) {
    const Word was_absent = before[field::entries + v] & entry::absent;
    // One that never comes back has not forgotten that it had halted.
    if (was_absent != (plan.entry_of(v) & entry::absent))
      tell(v, was_absent != 0 ? Cause::amnesia : Cause::crash, {});
    std::vector<Word> incidents;
    for (const Incident::Kind kind : {Incident::Kind::link_down, Incident::Kind::link_up}) {
      for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
        const bool was_up = world_.is_up(before, arc);
        const bool is_up = world_.is_up(plan.state, arc);
        const bool stays = was_up == is_up && !has_move(plan.moves, Move::Kind::remove_edge,
                                                        std::min(arc, graph.reverse(arc)));
        if (!stays && (kind == Incident::Kind::link_up ? is_up : was_up))
          incidents.push_back(part::of(kind, arc));
      }
    }
    if (!incidents.empty()) tell(v, Cause::incidents, incidents);
  }
}

bool Space::outlasts(const Letter& letter, Words before, const Plan& plan) const {
  if (!powers_.churn || letter.addressed) return true;
  const Graph& graph = world_.graph();
  const Arc arc = *graph.find_arc(letter.from, letter.to);
  return world_.is_up(before, arc) && world_.is_up(plan.state, arc) &&
         !has_move(plan.moves, Move::Kind::remove_edge, std::min(arc, graph.reverse(arc)));
}

}  // namespace locus::exploring
