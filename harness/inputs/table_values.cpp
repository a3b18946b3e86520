#include "locus/harness/inputs/table_values.hpp"

#include "locus/models/base/text.hpp"

namespace locus {

Vertex vertex_named(const Settings& table, std::string_view key, const std::string& name,
                    const Graph& graph) {
  try {
    if (const auto vertex = graph.find_vertex(name)) return *vertex;
  } catch (const InputError& ambiguity) {
    table.fail(key, ambiguity.what());
  }
  table.fail(key, fmt::format("the graph has no vertex {}", in_quotes(name)));
}

Vertex read_vertex(Settings& table, std::string_view key, const Graph& graph) {
  return vertex_named(table, key, table.required_text(key), graph);
}

Arc read_arc(Settings& table, const Graph& graph) {
  const Vertex from = read_vertex(table, "from", graph);
  const Vertex to = read_vertex(table, "to", graph);
  const auto arc = graph.find_arc(from, to);
  if (!arc) {
    table.fail("to", fmt::format("no edge joins {} and {}", in_quotes(graph.name(from)),
                                 in_quotes(graph.name(to))));
  }
  return *arc;
}

std::optional<RoundsOrTime> read_rounds_or_time(Settings& settings, std::string_view name,
                                                Style style) {
  const std::optional<std::string> text = settings.text(name);
  if (!text) return std::nullopt;
  if (!to_number(trim(*text))) return RoundsOrTime{settings.duration(name)->count(), false};
  if (style != Style::rounds) {
    settings.fail(name,
                  fmt::format("an event-style protocol has no rounds; give a time, such as {}s",
                              trim(*text)));
  }
  return RoundsOrTime{static_cast<Moment>(*settings.count(name, 0, latest_round)), true};
}

Period read_period(Settings& table) {
  const std::optional<Duration> length = table.duration("for");
  if (length == Duration::zero()) table.fail("for", "must be positive; leave it out for no end");
  return When::at(table.duration("at").value_or(Duration::zero()), length).period;
}

}  // namespace locus
