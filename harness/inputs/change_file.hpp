#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/actors/faults/changes.hpp"
#include "locus/harness/inputs/change_settings.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// A table of changes or a list of contacts, as far as it can be read without knowing the protocol.
struct ChangeFile {
  /// What a row of a list of contacts says of its link.
  enum class Contacts : std::uint8_t { sightings, spells, states };

  struct Row {
    /// Seconds or rounds. Dates count from the first.
    double time = 0;
    /// Of a spell.
    double end = 0;
    std::size_t line = 0;
    /// Places in `names`.
    Edge ends;
    /// States of one pair that come and go independently have different lanes.
    std::uint32_t lane = 0;
    /// For a state, `add_edge` or `remove_edge`.
    Change::Kind kind = Change::Kind::add_edge;
  };

  std::string path;
  /// Nothing for a table of changes.
  std::optional<Contacts> contacts;
  std::vector<Row> rows;
  /// By row of a table of changes: the vertices after the first.
  std::vector<std::vector<Vertex>> others;
  std::vector<std::string> names;
  /// The first row with a unit, which no round can have.
  std::optional<std::size_t> line_with_unit;
  std::vector<std::string> notes;

  /// "FILE:LINE".
  std::string origin(std::size_t line) const;
  /// A row's time or end as a round or a time of the run. Throws an InputError if it is none.
  Moment moment(double time, std::size_t line, bool by_round) const;
};

/// The file that `--changes` names. It is read once, since it may be long or a pipe, and is kept
/// in the settings' environment. `graph` is that of `--graph`, or null. Throws an InputError that
/// names the file and line.
const ChangeFile& read_change_file(Settings& settings, const Graph* graph,
                                   Monitor& monitor = no_monitor());

/// Those of a table of changes.
std::vector<NamedChange> named_changes(const ChangeFile& file, bool by_round);

}  // namespace locus
