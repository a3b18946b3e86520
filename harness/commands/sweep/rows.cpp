#include "locus/harness/commands/sweep/rows.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/experiments/sweep/file_digests.hpp"
#include "locus/harness/experiments/sweep/file_log.hpp"
#include "locus/harness/hosting/code_files.hpp"
#include "locus/harness/options/scenario_file.hpp"

namespace locus {
namespace {

/// Prepares the command, and notes the options that do not apply. Most are just left unread, but a
/// few are rejected on sight.
Job prepare_row(const Command& command, Settings settings, std::vector<std::string>& unused,
                Report& report, Monitor& monitor) {
  while (true) {
    try {
      Settings read = settings;
      Job job = command.prepare(read, report, monitor);
      for (const std::string& name : read.unused()) {
        unused.push_back(name);
        read.erase(name);
      }
      read.reject_unused();
      return job;
    } catch (const OptionWithoutEffect& rejected) {
      if (!settings.has(rejected.option())) throw;
      settings.erase(unused.emplace_back(rejected.option()));
    }
  }
}

/// Stored ids depend on every byte of this.
class Fingerprint {
 public:
  Fingerprint& add(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U)
      sum_.process_byte(static_cast<unsigned char>(number | 0x80U));
    sum_.process_byte(static_cast<unsigned char>(number));
    return *this;
  }
  Fingerprint& add(std::string_view text) {
    add(text.size()).sum_.process_bytes(text.data(), text.size());
    return *this;
  }
  std::uint64_t value() const { return sum_.checksum(); }

 private:
  Checksum sum_;
};

void describe(Fingerprint& out, const Settings& settings, FileDigests& digests) {
  out.add(settings.entries().size())
      .add(settings.tables("link").size())
      .add(settings.tables("fault").size());
  for (const auto& [name, entry] : settings.entries()) {
    out.add(name).add(entry.values.size());
    for (const std::string& value : entry.values) {
      out.add(names_code(name, value) ? digests.of(value) : value);
    }
  }
  for (const TableKind& kind : table_kinds()) {
    for (const Settings& table : settings.tables(kind.name)) {
      // The first two kinds were counted above. A later one leaves no mark unless it occurs.
      if (kind.name != "link" && kind.name != "fault") out.add(kind.name);
      describe(out, table, digests);
    }
  }
}

/// Only Python tells what it opens, so of an `exec:` script we take the modules that it names.
std::vector<std::string> modules_of_programs(const std::vector<std::string>& names) {
  namespace fs = std::filesystem;
  std::vector<std::string> modules;
  for (const std::string& name : names) {
    const UserCode code{.name = name};
    if (code.kind() != UserCode::Kind::exec) continue;
    std::vector<fs::path> scripts;
    for (const std::string& file : files_named_by(code))
      scripts.push_back(fs::absolute(file).lexically_normal());
    std::ranges::copy(
        mentioned_modules(scripts, fs::current_path(), [](const fs::path&) { return true; }),
        std::back_inserter(modules));
  }
  return modules;
}

}  // namespace

std::vector<std::string> code_named_in(const Settings& settings) {
  std::vector<std::string> code;
  for (const auto& [name, entry] : settings.entries()) {
    if (names_code(name, entry.values[0])) code.push_back(entry.values[0]);
  }
  return code;
}

Measurement measure(const Experiment& experiment, Settings settings, unsigned threads,
                    const Monitor& monitor) {
  settings.set("threads", std::to_string(threads));
  settings.environment.in_bulk = true;
  const MachineAlarm alarm = settings.environment.machine_alarm = {};
  const std::vector<std::string> code = code_named_in(settings);
  std::optional<FileLog> log;
  if (!code.empty()) settings.environment.hosting = &log.emplace();
  std::vector<std::string> unused;
  QuietMonitor quiet(monitor);
  const auto work = [&](Report& result) {
    prepare_row(find_command(experiment.command), std::move(settings), unused, result, quiet)(
        result, quiet);
  };
  const Report report = reported(work);
  // Ctrl-C also reaches child processes, so it may look like any other failure.
  if (report.status() != ExitStatus::done) monitor.check();
  Measurement measurement =
      measurement_in(report, experiment, alarm.is_raised() || report.has_machine_failed);
  measurement.unused = std::move(unused);
  measurement.files_read = modules_of_programs(code);
  measurement.may_have_read_more = std::ranges::any_of(code, [](const std::string& name) {
    return UserCode{.name = name}.kind() != UserCode::Kind::python;
  });
  if (log) log->add_to(measurement);
  return measurement;
}

RowIds ids_of_row(const std::string& command, Settings settings, FileDigests& digests,
                  std::uint64_t seed) {
  rewrite_paths(settings, [&](const std::string& path) { return digests.of(path); });
  Fingerprint sum;
  describe(sum.add(command), settings, digests);
  RowIds ids{.current = {.seed = seed, .fingerprint = sum.value()}, .first_version = sum.value()};
  for (const auto& [name, entry] : settings.entries()) {
    UserCode code{.name = entry.values[0], .monitor = &digests.monitor()};
    if (!names_code(name, code.name) || !code.is_hosted()) continue;
    code.timeout =
        std::max(code.timeout, Settings(settings).duration("timeout").value_or(code.timeout));
    sum.add(name);
    for (const std::string& digest : digests.of_sources(code)) sum.add(digest);
    ids.current.fingerprint = sum.value();
  }
  return ids;
}

}  // namespace locus
