#include "locus/harness/inputs/change_settings.hpp"

#include <algorithm>
#include <unordered_map>

#include "locus/harness/inputs/change_file.hpp"
#include "locus/harness/inputs/contacts.hpp"
#include "locus/harness/inputs/generated_changes.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

NamedChange read_change(Settings& table, Style style) {
  using enum Change::Kind;
  table.required_text("kind");
  NamedChange change{
      .kind = static_cast<Change::Kind>(*table.choice(
          "kind", {name_of(add_edge), name_of(remove_edge), name_of(join), name_of(leave)})),
      .origin = table.table_origin};
  if (style == Style::rounds) {
    if (table.has("at"))
      table.fail("at", "a round-style protocol sees a change in a round: give `round`");
    table.required_text("round");
    change.at = static_cast<Moment>(*table.count("round", 0, latest_round));
  } else {
    if (table.has("round"))
      table.fail("round", "an event-style protocol has no rounds; give a time, with `at`");
    table.required_text("at");
    change.at = table.duration("at")->count();
  }
  const bool is_edge = change.kind == add_edge || change.kind == remove_edge;
  change.vertex = table.required_text(is_edge ? "from" : "vertex");
  if (is_edge) change.others = {table.required_text("to")};
  if (change.kind == join) change.others = table.texts("neighbours");
  for (const std::string& key : table.unused()) {
    table.decline(key, fmt::format("on a change of kind {}", name_of(change.kind)));
  }
  return change;
}

/// Adds the edges that only the changes bring. Throws ImpossibleChange.
ChangingNetwork with_changes(const Graph& first, const std::vector<std::string>& new_names,
                             Changes changes) {
  std::vector<Edge>& late = changes.late_edges;
  for (const Change& change : changes.list) {
    for (const Vertex other : change.others) {
      const auto [low, high] = std::minmax(change.vertex, other);
      const bool is_old = high < first.vertex_count() && first.find_arc(low, high);
      if (!is_old && low != high && (late.empty() || late.back() != Edge{low, high}))
        late.push_back({low, high});
    }
  }
  std::ranges::sort(late);
  late.erase(std::ranges::unique(late).begin(), late.end());
  auto whole = std::make_shared<const Graph>(first.extended(new_names, late));
  FaultSchedules trial(*whole);
  apply(changes, *whole, trial);
  return {std::move(whole), std::move(changes)};
}

/// Adds `named` to the changes that come from the file `source`. Only a `join` can bring a new
/// name. Throws an InputError for a change that cannot happen.
ChangingNetwork resolve_changes(std::shared_ptr<const Graph> first, Changes changes,
                                const std::string& source, const std::vector<NamedChange>& named) {
  const std::size_t unnamed = changes.list.size();
  if (named.empty() && unnamed == 0) return {std::move(first), changes};
  std::vector<std::string> new_names;
  std::unordered_map<std::string, Vertex> newcomers;
  for (const NamedChange& change : named) {
    if (change.kind != Change::Kind::join || first->find_vertex(change.vertex)) continue;
    const auto number = static_cast<Vertex>(first->vertex_count() + new_names.size());
    if (!newcomers.try_emplace(change.vertex, number).second) continue;
    new_names.push_back(change.vertex);
    changes.late_vertices.push_back(number);
  }

  for (const NamedChange& change : named) {
    const auto number_of = [&](const std::string& name) {
      if (const auto found = newcomers.find(name); found != newcomers.end()) return found->second;
      if (const auto vertex = first->find_vertex(name)) return *vertex;
      throw InputError("{}: the graph has no vertex {}, and none of that name joins", change.origin,
                       in_quotes(name));
    };
    Change& numbered = changes.list.emplace_back(change.kind, change.at, number_of(change.vertex));
    for (const std::string& name : change.others) numbered.others.push_back(number_of(name));
  }
  try {
    return with_changes(*first, new_names, std::move(changes));
  } catch (const ImpossibleChange& impossible) {
    throw InputError(
        "{}: {}",
        impossible.index < unnamed ? source_name(source) : named[impossible.index - unnamed].origin,
        impossible.what());
  }
}

}  // namespace

bool asks_for_changes(const Settings& settings) {
  return !settings.tables("change").empty() || settings.has("changes") || settings.has("churn") ||
         settings.has("mobility");
}

ChangingNetwork read_changes(Settings& settings, std::shared_ptr<const Graph> first, Style style) {
  const bool by_round = style == Style::rounds;
  for (const auto& [option, read] :
       {std::pair{"churn", &read_churn}, {"mobility", &read_mobility}}) {
    if (!settings.has(option)) continue;
    if (settings.has("changes") || !settings.tables("change").empty() ||
        (settings.has("churn") && settings.has("mobility"))) {
      settings.fail(option, "makes all the changes itself, and cannot be combined with others");
    }
    return with_changes(
        *first, {},
        {.by_round = by_round, .list = read(settings, *first, style, read_seed(settings))});
  }
  std::vector<NamedChange> named;
  Changes changes{.by_round = by_round};
  const std::optional<std::string> path = settings.text("changes");
  if (path) {
    const ChangeFile& file = read_change_file(settings, first.get());
    if (file.contacts) {
      changes.list = changes_of_contacts(file, *first, by_round);
    } else {
      named = named_changes(file, by_round);
    }
  }
  for (Settings& table : settings.tables("change")) named.push_back(read_change(table, style));
  return resolve_changes(std::move(first), std::move(changes), path.value_or(""), named);
}

}  // namespace locus
