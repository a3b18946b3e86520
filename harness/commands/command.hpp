#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/harness/options/version.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

struct Command {
  std::string name;
  std::string summary;
  /// Names of options and of whole groups in the catalogue. "General" is always included.
  std::vector<std::string> options;
  /// Reads every setting that matters and loads the input, but writes nothing and runs nothing
  /// long: settings that are still unused afterwards are rejected before the job starts.
  Job (*prepare)(Settings&, Report&, Monitor&) = nullptr;
  /// Shown at the end of the help: examples, lists of models.
  std::string notes;
  /// The setting that takes a word without dashes, as in `locus new NAME`.
  std::string positional;
  /// Options that this command alone takes more than once.
  std::vector<std::string> repeatable;
  /// Whether run_command writes the page that --report asks for.
  bool has_page = false;
  /// Whether it reads --out to go on from there, and so sees for itself whose file that is.
  bool resumes = false;
  /// For another program's command line: turns the words after the command's name into ordinary
  /// options, and returns what those cannot say.
  Settings (*take_words)(std::vector<std::string>& words) = nullptr;

  bool takes(std::string_view option) const;
  /// The options that its command line has, in the order of the help.
  std::vector<OptionInfo> flags() const;
};

/// Prepares the command, rejects the settings that it left unused, and does its job.
void prepare_and_run(const Command& command, Settings& settings, Report& report, Monitor& monitor);

const std::vector<Command>& commands();
/// Those among them that need processes, threads or sockets.
std::vector<Command> system_commands();
/// Throws an InputError if there is none.
const Command& find_command(std::string_view name);

/// Prepares and runs a command. A failure is not thrown but reported, with what was known by then.
Report run_command(const Command& command, Settings& settings, Monitor& monitor = no_monitor());

}  // namespace locus
