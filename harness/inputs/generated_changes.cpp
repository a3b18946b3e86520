#include "locus/harness/inputs/generated_changes.hpp"

#include <algorithm>

#include "locus/actors/faults/change_generators.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// The KEY=VALUE pairs of one option, whose lengths are rounds or times as the protocol's style is.
class GeneratorKeys {
 public:
  GeneratorKeys(Settings& settings, const char* option, Style style,
                const std::vector<std::string>& known)
      : settings_(settings), option_(option), style_(style) {
    keys_.table_origin = settings.label(option);
    const std::string text = settings.required_text(option);
    for (const std::string_view pair : split(text, ',')) {
      const std::size_t equals = pair.find('=');
      const std::string key = lower_case(trim(pair.substr(0, equals)));
      if (equals == std::string_view::npos || std::ranges::count(known, key) == 0) {
        settings.fail(option, fmt::format("{} is not KEY=VALUE with a key among {}",
                                          in_quotes(pair), join(known, ", ")));
      }
      keys_.add(key, std::string(trim(pair.substr(equals + 1))), keys_.table_origin);
    }
  }

  Settings& keys() { return keys_; }

  std::optional<Moment> length(const char* key, Moment least = 1) {
    const std::optional<RoundsOrTime> given = read_rounds_or_time(keys_, key, style_);
    if (!given) return std::nullopt;
    if (style_ == Style::rounds && !given->is_rounds) {
      keys_.fail(key, "a round-style protocol sees changes by round; give a number of rounds");
    }
    if (given->value < least) keys_.fail(key, "must be above 0");
    return given->value;
  }

  /// Its own `until`, or else the run's.
  Moment end() {
    if (const auto own = length("until")) return *own;
    const std::optional<RoundsOrTime> until = read_rounds_or_time(settings_, "until", style_);
    if (!until || until->is_rounds != (style_ == Style::rounds)) {
      settings_.fail(option_, fmt::format("needs an end: --until {}, or until=... among its keys",
                                          style_ == Style::rounds ? "ROUND" : "TIME"));
    }
    return until->value;
  }

 private:
  Settings& settings_;
  const char* option_;
  Style style_;
  Settings keys_;
};

}  // namespace

std::vector<Change> read_churn(Settings& settings, const Graph& graph, Style style,
                               std::uint64_t seed) {
  GeneratorKeys given(settings, "churn", style, {"up", "down", "until"});
  given.keys().required_text("up");
  const Moment stay = *given.length("up");
  return generate_churn(graph, {stay, given.length("down").value_or((stay + 3) / 4), given.end()},
                        seed);
}

std::vector<Change> read_mobility(Settings& settings, const Graph& graph, Style style,
                                  std::uint64_t seed) {
  GeneratorKeys given(settings, "mobility", style, {"speed", "pause", "step", "until"});
  const Spec source(settings.text("graph").value_or(""));
  if (source.name() != "geometric") settings.fail("mobility", "needs --graph geometric:n=N,r=R");
  given.keys().required_text("speed");
  const double speed = *given.keys().number("speed");
  if (speed <= 0) given.keys().fail("speed", "must be above 0");

  const bool in_rounds = style == Style::rounds;
  constexpr Moment tenth_of_a_second = 100'000'000;
  Mobility mobility{.radius = source.number("r"),
                    .step = given.length("step").value_or(in_rounds ? 1 : tenth_of_a_second),
                    .end = given.end()};
  mobility.stride = speed * static_cast<double>(mobility.step) / (in_rounds ? 1 : 1e9);
  mobility.steps_of_pause = given.length("pause", 0).value_or(0) / mobility.step;
  std::vector<Place> places(graph.vertex_count());
  for (Vertex v = 0; v < places.size(); ++v) {
    places[v] = {graph.vertex_attributes().at("x")[v], graph.vertex_attributes().at("y")[v]};
  }
  return generate_mobility(graph, std::move(places), mobility, seed);
}

}  // namespace locus
