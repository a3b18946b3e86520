#include "locus/harness/commands/command.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "locus/harness/commands/overwrites.hpp"
#include "locus/harness/commands/recipe.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/page/page_content.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// A run that fails its check or is blocked gets its page too, since that shows why.
void run_with_page(const Command& command, Settings& settings, Report& report, Monitor& monitor) {
  const OutputPath path = read_output(settings, "report", ".html");
  PageContent content;
  settings.environment.observer = &content;
  const Job job = command.prepare(settings, report, monitor);
  settings.reject_unused();
  OutputFile page(path);
  job(report, monitor);
  content.show_outcome(recipe_json(command.name, settings, content.was_watched()), report);
  page.write(content.page());
  page.commit();
}

}  // namespace

bool Command::takes(std::string_view option) const {
  const OptionInfo* info = find_option(option);
  return info != nullptr &&
         (info->heading == "General" || std::ranges::count(options, option) > 0 ||
          std::ranges::count(options, info->heading) > 0);
}

std::vector<OptionInfo> Command::flags() const {
  std::vector<OptionInfo> all = option_catalogue();
  std::erase_if(all, [&](const OptionInfo& it) {
    return !takes(it.name) || it.name == positional || it.has_any(Trait::file_only);
  });
  return all;
}

void prepare_and_run(const Command& command, Settings& settings, Report& report, Monitor& monitor) {
  const Job job = command.prepare(settings, report, monitor);
  settings.reject_unused();
  job(report, monitor);
}

const Command& find_command(std::string_view name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  const std::string advice = suggestion(name, names);
  throw InputError("unknown command {}{}", in_quotes(name),
                   advice.empty() ? "; the commands are " + join(names, ", ") : advice);
}

Report run_command(const Command& command, Settings& settings, Monitor& monitor) {
  const Environment given = settings.environment;
  Report outcome = reported([&](Report& report) {
    if (const auto scenario = settings.text("scenario")) inherit_scenario(settings, *scenario);
    settings.flag("json");
    reject_overwrites(settings, settings);
    reject_foreign_files(settings);
    std::optional<ResultGuard> result;
    if (!command.resumes) result.emplace(settings, command.name);
    if (settings.has("workers")) settings.environment.input = InputSource::recording();
    if (command.has_page && settings.has("report")) {
      run_with_page(command, settings, report, monitor);
    } else {
      prepare_and_run(command, settings, report, monitor);
    }
    if (result) result->mark();
  });
  settings.environment = given;
  return outcome;
}

}  // namespace locus
