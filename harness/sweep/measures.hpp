#pragma once

#include "locus/harness/commands/command.hpp"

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
const Experiment& find_experiment(std::string_view command);

/// What one row's run gave.
struct Measurement {
  /// One for each of the experiment's measures. `status` is the first, and `error` the last.
  std::vector<std::string> cells;
  /// The options that did not apply.
  std::vector<std::string> unused;
};

/// The status of a row whose settings were rejected, and so has measured nothing.
constexpr std::string_view rejected_status = "bad-input";
/// Whether a row with this status ran to its end, so that its measures can be compared.
bool ran_to_end(std::string_view status);

/// Runs one row. Any failure is part of the measurement, except that it throws Interrupted.
Measurement measure(const Experiment& experiment, Settings settings, unsigned threads,
                    const Monitor& monitor);

}  // namespace locus
