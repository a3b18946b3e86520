#include "locus/harness/inputs/contacts.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// A time for which an edge is there. It has `from` < `to`.
struct Spell {
  Edge edge;
  Moment start = 0;
  Moment end = 0;
  std::uint32_t row = 0;

  bool operator<(const Spell& other) const {
    return std::tie(edge, start, row) < std::tie(other.edge, other.start, other.row);
  }
};

/// The graph's vertex for each of the file's names.
std::vector<Vertex> vertices_of(const ChangeFile& file, const Graph& graph) {
  std::vector<Vertex> vertices;
  vertices.reserve(file.names.size());
  for (const std::string& name : file.names) {
    const std::optional<Vertex> vertex = graph.find_vertex(name);
    if (!vertex) {
      const auto row = std::ranges::find_if(file.rows, [&](const ChangeFile::Row& it) {
        return it.ends.from == vertices.size() || it.ends.to == vertices.size();
      });
      throw InputError("{}: the graph has no vertex {}", file.origin(row->line), in_quotes(name));
    }
    vertices.push_back(*vertex);
  }
  return vertices;
}

/// A contact without a length lasts until the next tick: the least gap between two of the times.
void lengthen_sightings(std::vector<Spell>& spells, bool by_round) {
  std::vector<Moment> moments;
  for (const Spell& spell : spells) {
    if (moments.empty() || moments.back() != spell.start) moments.push_back(spell.start);
    if (spell.end != spell.start) moments.push_back(spell.end);
  }
  std::ranges::sort(moments);
  Moment tick = never;
  for (std::size_t i = 1; i < moments.size(); ++i) {
    if (moments[i] > moments[i - 1]) tick = std::min(tick, moments[i] - moments[i - 1]);
  }
  if (tick == never) tick = by_round ? 1 : 1'000'000'000;
  // What is sent in the last round of a contact needs one more to arrive.
  if (by_round) ++tick;
  for (Spell& spell : spells) {
    if (spell.end == spell.start) spell.end += tick;
  }
}

/// From each `up` to the next `down` of its lane. An edge of the graph whose first state is `down`
/// has been there from the start.
std::vector<Spell> spells_of_states(std::vector<Spell> states, const ChangeFile& file,
                                    const Graph& graph) {
  const auto lane_of = [&](const Spell& it) { return std::pair(it.edge, file.rows[it.row].lane); };
  std::ranges::sort(states, {},
                    [&](const Spell& it) { return std::tuple(lane_of(it), it.start, it.row); });
  std::vector<Spell> spells;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto [edge, at, unused, row] = states[i];
    const bool is_first = i == 0 || lane_of(states[i - 1]) != lane_of(states[i]);
    const bool was_up = !is_first && file.rows[states[i - 1].row].kind == Change::Kind::add_edge;
    if (file.rows[row].kind == Change::Kind::add_edge) {
      if (!was_up) spells.push_back({edge, at, never, row});
    } else if (was_up) {
      spells.back().end = at;
    } else if (is_first && graph.find_arc(edge.from, edge.to)) {
      spells.push_back({edge, 0, at, row});
    }
  }
  return spells;
}

}  // namespace

Graph graph_of_contacts(const ChangeFile& file) {
  if (!file.contacts)
    throw InputError("--graph is missing: a table of changes needs the graph that it changes");
  GraphLabels labels{.names = file.names};
  // Numbers then come in their own order.
  std::ranges::sort(labels.names, {}, [](const std::string& name) {
    return std::pair(name.size(), std::string_view(name));
  });
  return {static_cast<Vertex>(file.names.size()), {}, std::move(labels)};
}

std::vector<Change> changes_of_contacts(const ChangeFile& file, const Graph& graph, bool by_round) {
  const std::vector<Vertex> vertices = vertices_of(file, graph);
  std::vector<Spell> spells;
  spells.reserve(file.rows.size());
  for (const ChangeFile::Row& row : file.rows) {
    const auto [u, v] = std::minmax(vertices[row.ends.from], vertices[row.ends.to]);
    spells.push_back({{u, v},
                      file.moment(row.time, row.line, by_round),
                      file.moment(row.end, row.line, by_round),
                      static_cast<std::uint32_t>(spells.size())});
  }
  if (file.contacts == ChangeFile::Contacts::states) {
    spells = spells_of_states(std::move(spells), file, graph);
  } else {
    lengthen_sightings(spells, by_round);
  }
  std::erase_if(spells, [](const Spell& it) { return it.edge.from == it.edge.to; });
  std::sort(spells.begin(), spells.end());

  std::vector<Change> changes;
  for (auto spell = spells.begin(); spell != spells.end();) {
    const auto [edge, start, first_end, row] = *spell;
    const auto note = [&, ends = file.rows[row].ends](Change::Kind kind, Moment at) {
      changes.push_back({kind, at, vertices[ends.from], {vertices[ends.to]}});
    };
    const bool is_first = spell == spells.begin() || std::prev(spell)->edge != edge;
    if (is_first && graph.find_arc(edge.from, edge.to)) note(Change::Kind::remove_edge, 0);
    Moment end = first_end;
    for (; spell != spells.end() && spell->edge == edge && spell->start <= end; ++spell)
      end = std::max(end, spell->end);
    note(Change::Kind::add_edge, start);
    if (end != never) note(Change::Kind::remove_edge, end);
  }
  return changes;
}

}  // namespace locus
