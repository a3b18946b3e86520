#include "locus/harness/commands/lab/lab_page.hpp"

#include <nlohmann/json.hpp>

#include "locus/harness/hosting/library.hpp"
#include "locus/harness/lab/http_server.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/models/gibbs/model_source.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/catalog.hpp"
#include "locus/protocols/samplers/registry/registry.hpp"

namespace locus {
namespace {

Json options_json(const Settings& settings) {
  Json options = Json::object();
  for (const auto& [name, entry] : settings.entries()) {
    options[name] = entry.values.size() == 1 ? Json(entry.values[0]) : Json(entry.values);
  }
  return options;
}

Json request_json(const std::string& command, const Settings& run) {
  Json tables = Json::object();
  for (const TableKind& kind : table_kinds()) {
    for (const Settings& table : run.tables(kind.name))
      tables[std::string(kind.name)].push_back(options_json(table));
  }
  return {{"command", command}, {"options", options_json(run)}, {"tables", std::move(tables)}};
}

}  // namespace

std::string lab_page(const std::string& command, const Settings& run) {
  Json data{{"kind", "lab"},
            {"first", run.entries().empty() ? Json() : request_json(command, run)},
            {"largestUpload", largest_request_body}};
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
  return page_with(json_line(data));
}

}  // namespace locus
