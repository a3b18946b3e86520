#include "locus/harness/commands/lab/lab_request.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/lab/permissions.hpp"
#include "locus/harness/commands/recipe.hpp"
#include "locus/harness/hosting/library.hpp"
#include "locus/harness/lab/print_log.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/gibbs/model_source.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/catalog.hpp"
#include "locus/protocols/samplers/registry/registry.hpp"

namespace locus {
namespace {

/// An object whose values are texts, or lists of them.
Settings settings_of(const Json& options) {
  Settings settings;
  for (const auto& [name, values] : options.get_ref<const Json::object_t&>()) {
    for (const Json& value : values) settings.add(name, value.get<std::string>());
  }
  return settings;
}

}  // namespace

Json lab_menus() {
  Json data = Json::object();
  const auto offer = [&](const char* menu, std::string_view usage, std::string_view summary) {
    data[menu].push_back({{"usage", usage}, {"summary", summary}});
  };
  for (const auto& it : generators()) offer("graphs", it.usage, it.summary);
  for (const auto& it : model_usage()) offer("models", it.form, it.meaning);
  for (const auto& it : classics()) offer("protocols", it.usage, it.summary);
  for (const auto& it : library_protocols()) {
    offer("protocols", it.name, it.summary);
    data["protocols"].back()["example"] = it.needs.example;
  }
  for (const auto& it : sampler_menu()) offer("samplers", it.name, it.summary);
  return data;
}

LabRequest read_lab_request(const Settings& granted, const Json& json) {
  const std::string name = json.at("command");
  if (name != "run" && name != "sample" && name != "verify" && name != "count" &&
      name != "locality" && name != "synthesize") {
    throw InputError("the lab does not run the command {}", in_quotes(name));
  }
  Settings asked = settings_of(json.at("options"));
  const Json tables = json.value("tables", Json::object());
  for (const auto& [kind, all] : tables.get_ref<const Json::object_t&>()) {
    if (std::ranges::count(table_kinds(), kind, &TableKind::name) == 0) {
      throw InputError("a scenario has no tables called {}", in_quotes(kind));
    }
    for (const Json& table : all) asked.tables(kind).push_back(settings_of(table));
  }
  // With `plain`, only the outcome is wanted.
  return {[=, plain = json.value("plain", false)](const auto& paths, PageContent& content,
                                                  Monitor& monitor) mutable {
    Settings admitted;
    const std::unique_ptr<PrintLog> log = make_print_log();
    Report report = reported([&](Report& result) {
      admitted = admit(asked, find_command(name), granted, paths);
      admitted.environment.input.graph_limits = lab_graph_limits;
      admitted.environment.observer = plain ? nullptr : &content;
      admitted.environment.hosting = log.get();
      prepare_and_run(find_command(name), admitted, result, monitor);
    });
    content.show_log(log->finish());
    // The page is told of its files by the names that it gave them, and of any fresh seed.
    if (admitted.has("seed")) asked.set("seed", admitted.entries().at("seed").values[0]);
    return std::pair(std::move(report), recipe_json(name, asked, content.was_watched()));
  }};
}

}  // namespace locus
