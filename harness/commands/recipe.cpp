#include "locus/harness/commands/recipe.hpp"

#include <nlohmann/json.hpp>

#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

bool fits_a_command_line(const Settings& settings) {
  return !settings.has_tables() && options_with(settings, Trait::file_only).empty() &&
         std::ranges::all_of(settings.entries(), [](const auto& it) {
           const OptionInfo* option = find_option(it.first);
           return option == nullptr || option->kind == ValueKind::repeated ||
                  it.second.values.size() == 1;
         });
}

std::vector<std::string> option_words(const std::string& name, const std::string& value) {
  if (find_option(name)->kind == ValueKind::flag) {
    return lower_case(trim(value)) == "true" ? std::vector{"--" + name}
                                             : std::vector<std::string>();
  }
  if (value.starts_with('-')) return {fmt::format("--{}={}", name, value)};
  return {"--" + name, value};
}

Json recipe_json(const std::string& command, Settings settings, bool was_watched) {
  // Where only being watched put a run on `simulated`, the same command alone would take `actors`.
  if (was_watched && !settings.has("engine") && !asks_for_network(settings)) {
    settings.set("engine", "simulated");
  }
  // Only a scenario can hold tables, and only the command line can name code.
  const bool needs_scenario = !fits_a_command_line(settings);
  Settings scenario = settings;
  std::string line = "locus " + command + (needs_scenario ? " --scenario scenario.toml" : "");
  Json options = Json::object();
  for (const OptionInfo& option : option_catalogue()) {
    const auto found = settings.entries().find(option.name);
    const bool is_story = option.name == "story";
    if (found == settings.entries().end() || !(is_story || describes_run(option.name))) continue;
    const auto& [name, entry] = *found;
    const bool is_on_line = is_story || names_code(name, entry.values[0]);
    if (is_on_line) scenario.erase(name);
    options[name] = entry.values[0];
    if (needs_scenario && !is_on_line) continue;
    for (const std::string& value : entry.values) {
      for (const std::string& word : option_words(name, value)) line += ' ' + shell_word(word);
    }
  }
  return {{"options", std::move(options)},
          {"line", line},
          {"scenario", to_scenario(scenario)},
          {"command", command}};
}

}  // namespace locus
