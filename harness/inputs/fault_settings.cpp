#include "locus/harness/inputs/fault_settings.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "locus/harness/inputs/table_values.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

class FaultReader final : public FaultKeys {
 public:
  FaultReader(Settings& table, const FaultTarget& target)
      : table_(table), target_(target), graph_(target.graph) {}

  void when(When& value, Timing timing) override {
    if (is_by_round(timing)) {
      const auto first =
          static_cast<std::uint32_t>(table_.count("round", 0, latest_round).value_or(0));
      value =
          When::in_round(first, timing.lasts ? table_.count("for", 1, latest_round) : std::nullopt);
    } else {
      value = timing.lasts ? When{read_period(table_)}
                           : When::at(table_.duration("at").value_or(Duration::zero()));
    }
  }

  void vertex(const char* key, Vertex& value) override {
    value = is_left_to_where(key) ? 0 : read_vertex(table_, key, graph_);
  }

  void link(Vertex& from, Vertex& to) override {
    from = read_vertex(table_, "from", graph_);
    to = read_vertex(table_, "to", graph_);
    require_reach("to", from, to);
  }

  void vertices(const char* key, std::vector<Vertex>& value) override {
    if (is_left_to_where(key)) return value.assign(1, 0);
    if (!table_.has(key)) table_.required_text(key);
    value = listed(key);
  }

  void receivers(const char* key, Vertex sender, std::vector<Vertex>& value) override {
    value = listed(key);
    require(value.empty() || !key_of_where, key, "needs a `vertex`, and not `where`");
    for (const Vertex receiver : value) require_reach(key, sender, receiver);
  }

  void flag(const char* key, bool& value) override { value = table_.flag(key); }

  void number(const char* key, double& value, double least, double most,
              std::optional<double> usual) override {
    if (!usual) table_.required_text(key);
    value = table_.number(key).value_or(usual.value_or(0));
    if (value < least || value > most) {
      table_.fail(key, fmt::format("must be from {} to {}", least,
                                   with_commas(static_cast<std::uint64_t>(most))));
    }
  }

  void time(const char* key, Duration& value) override {
    const auto parse = [](std::string_view text) {
      text = trim(text);
      return text.starts_with('-') ? -parse_duration(text.substr(1)) : parse_duration(text);
    };
    value = table_.read(key, parse).value_or(Duration::zero());
  }

  void choice(const char* key, std::size_t& value, const std::vector<std::string>& names,
              std::size_t usual) override {
    value = table_.choice(key, names).value_or(usual);
  }

  void text(const char* key, std::optional<std::string>& value) override {
    value = table_.text(key);
  }

  void message(const char* key, std::string& text, Message& value) override {
    text = table_.required_text(key);
    value = *read_message(table_, key, target_);
  }

  bool reaches_all() const override { return target_.reach_all; }
  void require(bool condition, const char* key, const char* otherwise) override {
    if (!condition) table_.fail(key, otherwise);
  }
  const Protocol* protocol() const override { return target_.protocol; }

  std::optional<std::string> key_of_where;

 private:
  bool is_left_to_where(const char* key) {
    if (key_of_where || table_.has(key) || !table_.has("where")) return false;
    key_of_where = key;
    return true;
  }

  bool is_by_round(Timing timing) {
    const bool in_rounds = target_.style == Style::rounds;
    if (table_.has("round")) {
      require(!table_.has("at"), "round", "a fault has `at` or `round`, not both");
      require(timing.by_round, "round", "this kind of fault is given by time, with `at`");
      require(in_rounds, "round", "an event-style protocol has no rounds; give a time, with `at`");
    }
    if (!in_rounds || !timing.by_round) return false;
    if (timing.timed_in_rounds && !table_.has("round")) {
      return timing.prefers_rounds && !table_.has("at") && !table_.has("for");
    }
    require(!table_.has("at"), "at",
            "a round-style protocol sees this fault, so it must strike in a round: give `round`");
    return true;
  }

  std::vector<Vertex> listed(const char* key) {
    std::set<Vertex> all;
    for (const std::string& name : table_.texts(key))
      all.insert(vertex_named(table_, key, name, graph_));
    return {all.begin(), all.end()};
  }

  void require_reach(const char* key, Vertex from, Vertex to) const {
    if (target_.reach_all || graph_.find_arc(from, to)) return;
    table_.fail(key, fmt::format("no edge joins {} and {}", in_quotes(graph_.name(from)),
                                 in_quotes(graph_.name(to))));
  }

  Settings& table_;
  const FaultTarget& target_;
  const Graph& graph_;
};

Where read_where(Settings& table, const FaultReader& reader, When when, Style style) {
  if (!reader.key_of_where) table.fail("where", "can only stand in place of `vertex` or `side`");
  const auto items = nlohmann::json::parse(table.required_text("where"), nullptr, false);
  if (!items.is_object() || items.empty())
    table.fail("where", R"(must be items of an output, as in where = { role = "leader" })");
  if (style == Style::rounds && !when.by_round)
    table.fail("where", "a round-style protocol has outputs after rounds: give `round`, not `at`");
  if (when.period.start == 0)
    table.fail("where", "nobody has an output yet when this fault strikes");
  return {*reader.key_of_where, items.dump()};
}

}  // namespace

std::optional<Message> read_message(Settings& table, const char* key, const FaultTarget& target) {
  if (!target.encode && table.has(key)) table.fail(key, "a sampler's messages cannot be written");
  return table.read(key, target.encode);
}

Fault read_fault(Settings& table, const FaultTarget& target, std::optional<Where>* where) {
  if (table.has("where") && where == nullptr)
    table.fail("where", "only locus run can follow outputs; name the vertices");
  std::vector<std::string> names;
  names.reserve(fault_kinds().size());
  for (const Fault& blank : fault_kinds()) names.emplace_back(kind_of(blank));
  table.required_text("kind");
  Fault fault = fault_kinds()[*table.choice("kind", names)];
  FaultReader reader(table, target);
  visit_keys(fault, reader);
  if (table.has("where")) *where = read_where(table, reader, when_of(fault), target.style);
  for (const std::string& key : table.unused()) {
    table.decline(key, fmt::format("on a fault of kind {}", kind_of(fault)));
  }
  return fault;
}

}  // namespace locus
