#include "locus/harness/commands/playground/typed_command.hpp"

#include <nlohmann/json.hpp>

#include "locus/harness/commands/command_line.hpp"
#include "locus/harness/commands/recipe.hpp"
#include "locus/harness/lab/print_log.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/output/safe_text.hpp"

namespace locus {
namespace {

/// `content` is null for a command that has nothing to show.
Report run_and_log(CommandLine& line, PrintLog& log, PageContent* content, Monitor& monitor) {
  Environment& environment = line.settings.environment;
  environment.input.graph_limits = lab_graph_limits;
  environment.hosting = &log;
  environment.observer = content;
  return run_command(*line.command, line.settings, monitor);
}

/// Whether `--story` would be accepted, and change nothing else.
bool can_tell_story(const CommandLine& line) {
  Settings settings = line.settings;
  const bool is_possible = line.command->name == "run" && !settings.has("list");
  if (const auto scenario = settings.text("scenario"); scenario && is_possible)
    inherit_scenario(settings, *scenario);
  return is_possible && settings.text("samples").value_or("1") == "1" &&
         settings.text("engine").value_or("simulated") == "simulated";
}

/// The log is then that of this run, and not of all the tries.
void show_saved_failure(const std::string& path, const Settings& search, PageContent& content,
                        Monitor& monitor) {
  CommandLine line{.command = &find_command("run")};
  line.settings.set("scenario", path);
  for (const auto& [name, entry] : search.entries()) {
    if (names_code(name, entry.values[0])) line.settings.set(name, entry.values[0]);
  }
  const std::unique_ptr<PrintLog> log = make_print_log();
  const Report report = run_and_log(line, *log, &content, monitor);
  content.show_log(log->finish());
  content.show_replay(recipe_json("run", line.settings, true), report);
}

/// The line keeps the user's own words and files, and gains what was decided here.
Json recipe_as_typed(std::vector<std::string> words, const Settings& typed, const Settings& used,
                     bool was_watched) {
  Json recipe = recipe_json(words[0], used, was_watched);
  for (const char* name : {"seed", "story", "engine"}) {
    const bool is_in_scenario = used.has(name) && !used.entries().at(name).origin.empty();
    const bool follows = std::string_view(name) == "engine" && used.has("story");
    if (!recipe["options"].contains(name) || typed.has(name) || is_in_scenario || follows) continue;
    std::ranges::move(option_words(name, recipe["options"][name]), std::back_inserter(words));
  }
  recipe["line"] = line_of(words);
  return recipe;
}

}  // namespace

std::string line_of(const std::vector<std::string>& words) {
  std::string line = "locus";
  for (const std::string& word : words) line += ' ' + shell_word(word);
  return line;
}

LabRequest typed_command(std::vector<std::string> words) {
  const auto run = [words = std::move(words)](const auto& /*paths*/, PageContent& content,
                                              Monitor& monitor) {
    content.skip_undrawn_runs();
    CommandLine line;
    Settings typed;
    Report report = reported([&](Report& result) {
      line = parse_command_line(words);
      result.block(line.text);
      if (line.command == nullptr) return;
      typed = line.settings;
      if (can_tell_story(line)) line.settings.set("story", "true");
      const std::unique_ptr<PrintLog> log = make_print_log();
      result = run_and_log(line, *log, line.command->has_page ? &content : nullptr, monitor);
      if (result.json().contains("replay") && result.json().contains("scenario"))
        return show_saved_failure(result.json()["scenario"], line.settings, content, monitor);
      content.show_log(log->finish());
    });
    // Of a search, only the replay was watched.
    const bool was_watched = content.was_watched() && line.command->has_page;
    return std::pair(std::move(report), recipe_as_typed(words, typed, line.settings, was_watched));
  };
  return {.run = run};
}

}  // namespace locus
