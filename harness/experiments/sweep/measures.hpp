#pragma once

#include "locus/harness/output/report.hpp"

namespace locus {

/// A column of a sweep's results, taken from a command's JSON object.
struct Measure {
  enum class Kind : std::uint8_t { word, count, real };

  std::string column;
  /// A JSON pointer.
  std::string path;
  Kind kind = Kind::count;
};

/// A command that can be swept, and what is kept of its results.
struct Experiment {
  std::string command;
  std::vector<Measure> measures;
  /// What is plotted unless the sweep says otherwise.
  std::vector<std::string> plotted;
};

const std::vector<Experiment>& experiments();
/// Throws an InputError if the command cannot be swept.
Experiment find_experiment(std::string_view command);

/// The status of a row whose settings were rejected, and so has measured nothing.
constexpr std::string_view rejected_status = "bad-input";
/// The status of one that failed through the machine. Both kinds are run again on resuming.
constexpr std::string_view not_run_status = "not-run";

/// A checker's measures are known only once it has run, so their columns are added as they come.
constexpr std::string_view checker_prefix = "measures.";
using CheckerCells = std::vector<std::pair<std::string, std::string>>;

/// What one row's run gave.
struct Measurement {
  /// One for each of the experiment's measures. `status` is the first, and `error` the last.
  std::vector<std::string> cells;
  /// The options that did not apply.
  std::vector<std::string> unused;
  /// What the checker measured: columns, which start with checker_prefix, and their cells.
  CheckerCells from_checker;
  /// The full paths of the files that the user's code has read, or looked for.
  std::vector<std::string> files_read;
  /// Whether its Python may have read others, in ways that cannot be seen.
  bool may_have_read_more = false;

  /// Whether it may yet succeed at another time or on another machine.
  bool machine_failed() const { return cells.front() == not_run_status; }
};

/// Whether a row with this status ran to its end, so that its measures can be compared.
bool ran_to_end(std::string_view status);

/// All but the options that did not apply.
Measurement measurement_in(const Report& report, const Experiment& experiment, bool machine_failed);

}  // namespace locus
