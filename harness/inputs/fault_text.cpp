#include "locus/harness/inputs/fault_text.hpp"

#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Leaves out the keys that have their usual values.
class FaultWriter final : public FaultKeys {
 public:
  explicit FaultWriter(const Graph& graph) : graph_(graph) {}

  void when(When& value, Timing timing) override {
    const auto written = [&](Moment moment) {
      return value.by_round ? std::to_string(moment) : format_duration(Duration(moment));
    };
    const auto [start, end] = value.period;
    keys.set(value.by_round ? "round" : "at", written(start));
    timing_words = (value.by_round ? " in round " : " at ") + written(start);
    if (!timing.lasts) return;
    if (end != never) keys.set("for", written(end - start));
    timing_words += " for " + (end == never     ? "good"
                               : value.by_round ? counted(end - start, "round")
                                                : written(end - start));
  }
  void vertex(const char* key, Vertex& value) override { subject = set_names(key, {value}); }
  void link(Vertex& from, Vertex& to) override {
    subject = set_names("from", {from}) + " -> " + set_names("to", {to});
    both_ways = graph_.name(from) + " -- " + graph_.name(to);
  }
  void vertices(const char* key, std::vector<Vertex>& value) override {
    subject = set_names(key, value);
  }
  void receivers(const char* key, Vertex /*sender*/, std::vector<Vertex>& value) override {
    if (!value.empty()) details += fmt::format(", {} {}", key, set_names(key, value));
  }
  void flag(const char* key, bool& value) override {
    if (value) keys.set(key, "true");
    if (std::string_view(key) == "one-way") {
      if (!value) subject = both_ways;
    } else if (value && std::string_view(key) == "addressed") {
      details += ", by address";
    } else if (value) {
      details += fmt::format(", with {}", key);
    }
  }
  void number(const char* key, double& value, double /*least*/, double /*most*/,
              std::optional<double> usual) override {
    if (usual) return set_unusual(key, fmt::format("{}", value), value == *usual);
    keys.set(key, fmt::format("{}", value));
    subject += fmt::format(" by {}", value);
  }
  void time(const char* key, Duration& value) override {
    const bool is_negative = value < Duration::zero();
    set_unusual(key, (is_negative ? "-" : "") + format_duration(abs(value)),
                value == Duration::zero());
  }
  void choice(const char* key, std::size_t& value, const std::vector<std::string>& names,
              std::size_t usual) override {
    set_unusual(key, names.at(value), value == usual);
  }
  void text(const char* key, std::optional<std::string>& value) override {
    if (!value) return;
    keys.set(key, *value);
    details += fmt::format(", {} {}", key, in_quotes(*value));
  }
  void message(const char* key, std::string& text, Message& /*value*/) override {
    keys.set(key, text);
    details += ", saying " + printable(text);
  }

  Settings keys;
  // The same in words.
  std::string subject;
  std::string both_ways;
  std::string timing_words;
  std::string details;

 private:
  std::string set_names(const char* key, const std::vector<Vertex>& value) {
    std::vector<std::string> names;
    names.reserve(value.size());
    for (const Vertex v : value) keys.add(key, names.emplace_back(graph_.name(v)));
    return join(names, ", ");
  }
  void set_unusual(const char* key, const std::string& text, bool is_usual) {
    if (is_usual) return;
    keys.set(key, text);
    details += fmt::format(", {} {}", key, text);
  }

  const Graph& graph_;
};

}  // namespace

Settings to_table(Fault fault, const Graph& graph) {
  FaultWriter writer(graph);
  writer.keys.set("kind", kind_of(fault));
  visit_keys(fault, writer);
  return writer.keys;
}

std::string describe_fault(Fault fault, const Graph& graph) {
  FaultWriter writer(graph);
  visit_keys(fault, writer);
  return fmt::format("{} {}{}{}", kind_of(fault), writer.subject, writer.timing_words,
                     writer.details);
}

Settings to_table(const Change& change, bool by_round, const Graph& graph) {
  const bool is_edge = change.kind != Change::Kind::join && change.kind != Change::Kind::leave;
  Settings table{{"kind", name_of(change.kind)},
                 {is_edge ? "from" : "vertex", graph.name(change.vertex)},
                 {by_round ? "round" : "at",
                  by_round ? std::to_string(change.at) : format_duration(Duration(change.at))}};
  for (const Vertex v : change.others) table.add(is_edge ? "to" : "neighbours", graph.name(v));
  return table;
}

std::string describe_change(const Change& change, const Graph& graph) {
  std::vector<std::string> others;
  others.reserve(change.others.size());
  for (const Vertex v : change.others) others.push_back(graph.name(v));
  const char* link = change.kind == Change::Kind::join ? ", with the neighbours " : " -- ";
  return fmt::format("{} {}{}{}", name_of(change.kind), graph.name(change.vertex),
                     others.empty() ? "" : link, join(others, ", "));
}

}  // namespace locus
