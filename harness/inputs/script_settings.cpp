#include "locus/harness/inputs/script_settings.hpp"

#include <algorithm>

#include "locus/harness/inputs/table_values.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::optional<Time> cue_time(Settings& table, const char* key) {
  const std::optional<Duration> time = table.duration(key);
  return time ? std::optional(std::min(time->count(), time_horizon)) : std::nullopt;
}

[[noreturn]] void refuse_cue(const Settings& table, std::string_view cause) {
  throw InputError("{}{}{}", table.table_origin, table.table_origin.empty() ? "" : ": ", cause);
}

/// The keys that messages and timers share. `owner` is that of the vertex which sends or sets it.
Cue read_cue(Settings& table, const char* owner, const FaultTarget& target) {
  if (target.style == Style::rounds) {
    refuse_cue(table,
               "[[message]] and [[timer]] are for the event style; in rounds, the faults omit and "
               "lie drop and change single messages");
  }
  Cue cue;
  if (table.text(owner)) cue.from = read_vertex(table, owner, target.graph);
  cue.contains = table.text("contains").value_or("");
  cue.number = table.count("number", 1, 1'000'000'000);
  if (cue.number && !cue.from) {
    table.fail("number", fmt::format("counts those of one vertex, so it needs `{}`", owner));
  }
  cue.at = cue_time(table, "at");
  cue.hold = cue_time(table, "hold").value_or(0);
  if (cue.at && table.has("hold")) table.fail("hold", "give `at` or `hold`, not both");
  return cue;
}

Cue read_message_cue(Settings& table, const FaultTarget& target) {
  const Graph& graph = target.graph;
  Cue cue = read_cue(table, "from", target);
  if (table.text("to")) cue.to = read_vertex(table, "to", graph);
  if (cue.from && cue.to && !target.reach_all && !graph.find_arc(*cue.from, *cue.to)) {
    table.fail("to", fmt::format("no edge joins {} and {}", in_quotes(graph.name(*cue.from)),
                                 in_quotes(graph.name(*cue.to))));
  }
  cue.drop = table.flag("drop");
  cue.again = cue_time(table, "again");
  if (cue.again && *cue.again < cue.at.value_or(0)) table.fail("again", "is before `at`");
  cue.lie = read_message(table, "lie", target);
  cue.lie_text = table.text("lie").value_or("");
  if (cue.lie && !*cue.lie) table.fail("lie", "null is no message; write `drop = true`");
  for (const char* key : {"at", "hold", "again", "lie"}) {
    if (cue.drop && table.has(key)) table.fail(key, "has no effect on a message that is dropped");
  }
  return cue;
}

/// A misspelt key is the likelier mistake, and is reported later.
void require_effect(const Settings& table, const Cue& cue, std::string_view advice) {
  const bool has_effect = cue.at || table.has("hold") || cue.drop || cue.lie || cue.again;
  if (!has_effect && table.unused().empty()) refuse_cue(table, advice);
}

}  // namespace

Script read_script(Settings& settings, const FaultTarget& target) {
  Script script;
  for (Settings& table : settings.tables("message")) {
    require_effect(table, script.messages.emplace_back(read_message_cue(table, target)),
                   "a [[message]] needs `at`, `hold`, `drop`, `lie` or `again`");
  }
  for (Settings& table : settings.tables("timer")) {
    require_effect(table, script.timers.emplace_back(read_cue(table, "vertex", target)),
                   "a [[timer]] needs `at` or `hold`");
  }
  return script;
}

}  // namespace locus
