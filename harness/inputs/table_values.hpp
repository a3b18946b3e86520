#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "locus/actors/faults/periods.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// The vertex with this name or label, which is a value of `key`. Fails as that key.
Vertex vertex_named(const Settings& table, std::string_view key, const std::string& name,
                    const Graph& graph);
Vertex read_vertex(Settings& table, std::string_view key, const Graph& graph);
/// The arc that `from` and `to` name.
Arc read_arc(Settings& table, const Graph& graph);

/// A whole number of rounds, or a time with its unit.
struct RoundsOrTime {
  Moment value = 0;
  bool is_rounds = false;
};

constexpr std::uint64_t latest_round = 4'000'000'000;

/// Refuses rounds for an event-style protocol.
std::optional<RoundsOrTime> read_rounds_or_time(Settings& settings, std::string_view name,
                                                Style style);

/// A table's `at` and `for`: from 0 and for good, unless they say otherwise.
Period read_period(Settings& table);

}  // namespace locus
