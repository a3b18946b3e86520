#include "locus/actors/faults/fault.hpp"

namespace locus {
namespace {

/// Learns what a fault's keys say of it.
class KeySurvey : public FaultKeys {
 public:
  explicit KeySurvey(Fault fault, const Protocol* protocol = nullptr) : protocol_(protocol) {
    visit_keys(fault, *this);
  }

  void when(When& value, Timing /*timing*/) override { strikes = value; }
  void vertex(const char* /*key*/, Vertex& value) override { named.push_back(value); }
  void link(Vertex& from, Vertex& to) override { named.insert(named.end(), {from, to}); }
  void vertices(const char* key, std::vector<Vertex>& value) override {
    named.insert(named.end(), value.begin(), value.end());
    list_keys.emplace_back(key);
  }
  void receivers(const char* key, Vertex /*sender*/, std::vector<Vertex>& /*value*/) override {
    list_keys.emplace_back(key);
  }
  void require(bool condition, const char* /*key*/, const char* otherwise) override {
    if (!condition && !objection) objection = otherwise;
  }
  const Protocol* protocol() const override { return protocol_; }

  void flag(const char* /*key*/, bool& /*value*/) override {}
  void number(const char* /*key*/, double& /*value*/, double /*least*/, double /*most*/,
              std::optional<double> /*usual*/) override {}
  void time(const char* /*key*/, Duration& /*value*/) override {}
  void choice(const char* /*key*/, std::size_t& /*value*/,
              const std::vector<std::string>& /*names*/, std::size_t /*usual*/) override {}
  void text(const char* /*key*/, std::optional<std::string>& /*value*/) override {}
  void message(const char* /*key*/, std::string& /*text*/, Message& /*value*/) override {}

  When strikes;
  std::vector<Vertex> named;
  std::vector<std::string_view> list_keys;
  std::optional<std::string> objection;

 private:
  const Protocol* protocol_;
};

/// Puts other vertices under one key of the faults that it visits.
class Retargeter final : public KeySurvey {
 public:
  Retargeter(const Fault& fault, std::string_view key) : KeySurvey(fault), key_(key) {}

  void vertex(const char* key, Vertex& value) override {
    if (key == key_) value = targets[0];
  }
  void vertices(const char* key, std::vector<Vertex>& value) override {
    if (key == key_) value = targets;
  }

  std::vector<Vertex> targets;

 private:
  std::string_view key_;
};

}  // namespace

std::vector<Fault> aimed_at(const Fault& fault, std::string_view key,
                            const std::vector<Vertex>& targets) {
  Retargeter retargeter(fault, key);
  const bool takes_list = std::ranges::count(retargeter.list_keys, key) > 0;
  std::vector<Fault> faults;
  for (std::size_t i = 0; i < targets.size() && (i == 0 || !takes_list); ++i) {
    retargeter.targets = takes_list ? targets : std::vector{targets[i]};
    visit_keys(faults.emplace_back(fault), retargeter);
  }
  return faults;
}

const std::vector<Fault>& fault_kinds() {
  static const auto kinds = []<class... Kinds>(const std::variant<Kinds...>& /*any*/) {
    return std::vector<Fault>{Kinds()...};
  }(Fault());
  return kinds;
}

const char* kind_of(const Fault& fault) {
  return std::visit([](const auto& it) { return it.kind; }, fault);
}

When when_of(const Fault& fault) {
  return KeySurvey(fault).strikes;
}

std::vector<Vertex> vertices_of(const Fault& fault) {
  return KeySurvey(fault).named;
}

void visit_keys(Fault& fault, FaultKeys& table) {
  std::visit([&](auto& it) { it.keys(table); }, fault);
}

std::vector<BasicFault> parts_of(std::span<const Fault> faults, const Graph& graph) {
  std::vector<BasicFault> parts;
  const auto add = [&]<class Kind>(const Kind& fault) {
    if constexpr (std::is_constructible_v<BasicFault, Kind>) {
      parts.emplace_back(fault);
    } else {
      std::ranges::move(fault.parts(graph), std::back_inserter(parts));
    }
  };
  for (const Fault& fault : faults) std::visit(add, fault);
  return parts;
}

bool is_masked(const Fault& fault, const Graph& graph) {
  return std::ranges::all_of(parts_of({&fault, 1}, graph), [](const BasicFault& part) {
    return std::visit([](const auto& it) { return it.is_masked(); }, part);
  });
}

void note_unrest(const Fault& fault, FaultSchedules& schedules) {
  if (std::holds_alternative<faults::Skew>(fault)) return;
  When when = when_of(fault);
  if (when.period.end == never && failing_vertex_of(fault)) when.period.end = when.period.start + 1;
  schedules.of(when).unrest.add(when.period);
}

std::vector<std::string_view> list_keys_of_faults() {
  std::vector<std::string_view> keys;
  for (const Fault& blank : fault_kinds()) {
    std::ranges::copy(KeySurvey(blank).list_keys, std::back_inserter(keys));
  }
  return keys;
}

std::optional<std::string> objection_to_fault(const Fault& fault, const Protocol& protocol) {
  return KeySurvey(fault, &protocol).objection;
}

const std::vector<FaultDrawing>& fault_drawings() {
  static const std::vector<FaultDrawing> all = [] {
    std::vector<FaultDrawing> drawings;
    const auto add = [&]<class Kind>(const Kind& /*blank*/) {
      for (const auto& [name, draw] : Kind::drawings()) drawings.push_back({name, draw});
    };
    for (const Fault& blank : fault_kinds()) std::visit(add, blank);
    return drawings;
  }();
  return all;
}

const FaultDrawing* find_drawing(std::string_view name) {
  const auto found = std::ranges::find(fault_drawings(), name, &FaultDrawing::name);
  return found == fault_drawings().end() ? nullptr : &*found;
}

std::optional<Fault> specimen_of(std::string_view name, const Graph& graph, Style style,
                                 Vertex peer) {
  const FaultDrawing* drawing = find_drawing(name);
  if (drawing == nullptr) return std::nullopt;
  Random random(0);
  return drawing->draw({.graph = graph,
                        .random = random,
                        .in_rounds = style == Style::rounds,
                        .peer = peer,
                        .receivers = {peer},
                        .time = {0, 1},
                        .rounds = {0, 1}});
}

std::vector<Fault> simpler_faults(const Fault& fault) {
  const auto simpler = [](const auto& it) -> std::vector<Fault> {
    const auto all = it.simpler();
    return {all.begin(), all.end()};
  };
  return std::visit(simpler, fault);
}

std::optional<Vertex> failing_vertex_of(const Fault& fault) {
  return std::visit([](const auto& it) { return std::optional<Vertex>(it.failing_vertex()); },
                    fault);
}

}  // namespace locus
