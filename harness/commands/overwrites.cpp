#include "locus/harness/commands/overwrites.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "locus/harness/hosting/code_files.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/lifts.hpp"

namespace locus {
namespace {

constexpr const char* mark_attribute = "user.locus.result";

struct NamedOutput {
  const OptionInfo* option;
  std::string path;
  bool is_from_scenario;
};

std::vector<NamedOutput> outputs_in(const Settings& settings) {
  std::vector<NamedOutput> outputs;
  for (const auto& [name, entry] : settings.entries()) {
    const OptionInfo* option = find_option(name);
    if (option == nullptr || option->kind != ValueKind::output || entry.values[0].empty()) continue;
    outputs.push_back({option, entry.values[0], !entry.origin.empty()});
  }
  return outputs;
}

/// Terminals, pipes and devices do not count, since writing to them destroys nothing.
bool is_same_file(const std::string& output, const std::string& other) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(output, ignored);
  if (!std::filesystem::exists(status)) return follow_links(output) == follow_links(other);
  return std::filesystem::is_regular_file(status) &&
         std::filesystem::equivalent(output, other, ignored);
}

std::vector<std::string> files_in_value(const std::string& option, const std::string& value,
                                        bool with_imports) {
  if (names_code(option, value)) {
    const UserCode code{.name = value};
    std::vector<std::string> files = files_named_by(code);
    if (with_imports) std::ranges::move(source_files(code, false), std::back_inserter(files));
    return files;
  }
  // A parameter may name a file too, as in list-coloring:lists=FILE.
  std::vector<std::string> files{value, value.substr(value.find('=') + 1)};
  if (const auto base = base_of_lift(value)) files.emplace_back(*base);
  std::ranges::replace(files, std::string("-"), std::string("/dev/stdin"));
  return files;
}

bool starts_as(const std::string& path, OutputKind kind) {
  std::string start(1024, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (kind == OutputKind::trace) return start.starts_with(R"({"format":"locus-trace",)");
  if (kind == OutputKind::series) {
    return start.starts_with("run,round,") || start.starts_with("run,seconds,");
  }
  if (kind == OutputKind::metrics)
    return start.starts_with("sample,rounds,protocol_messages,control_messages,");
  return kind == OutputKind::page && is_own_page(path);
}

std::string objection_to(const NamedOutput& output) {
  return fmt::format(
      "{} exists, and is not known as Locus's own output of this kind; remove it, or pass --{} on "
      "the command line",
      in_quotes(output.path), output.option->name);
}

/// Whether some program may run or obey a file just because it is there, as a shell does .bashrc.
bool may_be_obeyed(const std::string& output) {
  const std::filesystem::path path = follow_links(output);
  const auto is_hidden = [](const std::filesystem::path& part) {
    return part.native().starts_with('.') && part != "..";
  };
  const std::string extension = extension_of(path);
  return std::ranges::any_of(std::filesystem::proximate(path), is_hidden) ||
         path.native().starts_with("/etc/") || extension == ".py" || extension == ".pth" ||
         extension == ".sh";
}

/// An edit changes it, so that a user's own work on a result is safe as well. Empty without a file.
std::string mark_for(const std::string& path, const std::string& command) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {} {}.{}", command, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string mark_on(const std::string& path) {
  std::string mark(256, '\0');
  const ssize_t length = getxattr(path.c_str(), mark_attribute, mark.data(), mark.size());
  return mark.substr(0, std::max<ssize_t>(length, 0));
}

}  // namespace

void reject_overwrites(const Settings& outputs, const Settings& readers) {
  for (const NamedOutput& output : outputs_in(outputs)) {
    const bool may_be_module = extension_of(follow_links(output.path)) == ".py";
    for (const auto& [name, entry] : readers.entries()) {
      if (name == output.option->name) continue;
      for (const std::string& value : entry.values) {
        for (const std::string& file : files_in_value(name, value, may_be_module)) {
          if (!is_same_file(output.path, file)) continue;
          outputs.fail(output.option->name, fmt::format("would overwrite {}, which --{} names",
                                                        in_quotes(output.path), name));
        }
      }
    }
  }
}

void reject_foreign_files(const Settings& settings) {
  for (const NamedOutput& output : outputs_in(settings)) {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::status(output.path, ignored);
    const bool is_stream =
        output.path == "/dev/stdout" || output.path == "/dev/stderr" || output.path == "/dev/null";
    if (!output.is_from_scenario || is_stream) continue;
    if (!std::filesystem::exists(status)) {
      if (!may_be_obeyed(output.path)) continue;
      settings.fail(
          output.option->name,
          fmt::format("a scenario may not create {}, which another program could take for "
                      "code or settings; pass --{} on the command line",
                      in_quotes(output.path), output.option->name));
    }
    const OutputKind kind = output.option->holds;
    if (std::filesystem::is_regular_file(status) &&
        (kind == OutputKind::result || starts_as(output.path, kind))) {
      continue;
    }
    settings.fail(output.option->name, objection_to(output));
  }
}

ResultGuard::ResultGuard(Settings& settings, std::string command) : command_(std::move(command)) {
  for (const NamedOutput& output : outputs_in(settings)) {
    if (output.option->holds != OutputKind::result) continue;
    path_ = output.path;
    mark_before_ = mark_for(path_, command_);
    if (output.is_from_scenario && mark_on(path_) != mark_before_) {
      settings.environment.objection_to_result =
          fmt::format("{}: {}", settings.label(output.option->name), objection_to(output));
    }
  }
}

void ResultGuard::mark() const {
  const std::string mark = mark_for(path_, command_);
  // A file that was only appended to has kept its inode, and is not ours.
  if (mark.empty() || (!mark_before_.empty() && split(mark, ' ')[1] == split(mark_before_, ' ')[1]))
    return;
  setxattr(path_.c_str(), mark_attribute, mark.data(), mark.size(), 0);
}

}  // namespace locus
