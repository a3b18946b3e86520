#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/lab/lab_request.hpp"
#include "locus/harness/lab/http_server.hpp"
#include "locus/harness/lab/lab.hpp"
#include "locus/harness/lab/lab_export.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/gibbs/model_source.hpp"

#include <nlohmann/json.hpp>

namespace locus {
namespace {

constexpr std::uint16_t usual_port = 8420;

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

/// The lab's page, with its menus. It opens at this run of the command, unless that has no options.
std::string lab_page(const std::string& command, const Settings& run) {
  Json data{{"kind", "lab"},
            {"first", run.entries().empty() ? Json() : request_json(command, run)},
            {"largestUpload", largest_request_body}};
  data.update(lab_menus());
  return page_with(json_line(data));
}

/// Takes the run that the command line describes, if any, and fills in what it leaves open.
Settings take_first_run(Settings& settings) {
  Settings run = settings;
  for (const char* own : {"port", "scenario", "json"}) run.erase(own);
  if (run.entries().empty() && !run.has_tables()) return run;
  const Command& lab = find_command("lab");
  for (const auto& [name, entry] : run.entries()) {
    const OptionInfo* option = find_option(name);
    if (option->kind == ValueKind::input && entry.values[0] == "-") {
      settings.fail(name, "the lab reads its input for every run, so it must be a file");
    }
    if (lab.takes(name)) settings.texts(name);
  }
  settings.take_tables();
  const bool has_model = run.has("model");
  if (!run.has("graph") && !(has_model && names_model_file(*Settings(run).text("model")))) {
    run.set("graph", "grid:4x5");
  }
  if (!has_model && !run.has("protocol")) run.set("protocol", "luby-mis");
  // A user's code would otherwise run on lockstep first, and then once more to be seen.
  if (!run.has("engine") && names_code(Settings(run).text("protocol").value_or(""))) {
    run.set("engine", "simulated");
  }
  return run;
}

const Command& command_for(const Settings& run) {
  if (run.has("rounds")) return find_command("synthesize");
  if (run.has("between")) return find_command("locality");
  if (run.has("tolerance") || run.has("curve")) return find_command("verify");
  if (run.has("method")) return find_command("count");
  return find_command(run.has("model") ? "sample" : "run");
}

/// Finds a mistake now, where the user can still read of it in the terminal.
void rehearse(Settings run, Monitor& monitor) {
  run.environment.input.graph_limits = lab_graph_limits;
  Report unseen;
  try {
    command_for(run).prepare(run, unseen, monitor);
    run.reject_unused();
  } catch (const Error& error) {
    // A mistake in the user's code is for the page, where Run reads the mended file.
    const bool has_raised = std::string_view(error.what()).find("\nTraceback") != std::string::npos;
    if (error.status() != ExitStatus::check_failed && !has_raised) throw;
  }
}

Job prepare_lab(Settings& settings, Report& /*report*/, Monitor& monitor) {
  if (const std::optional<std::string> folder = settings.text("export")) {
    return [path = *folder](Report& report, Monitor& watching) {
      export_lessons(path, std::bind_front(read_lab_request, Settings()), report, watching);
    };
  }
  const std::optional<std::uint64_t> port = settings.count("port", 0, 65'535);
  const Settings run = take_first_run(settings);
  if (!run.entries().empty()) rehearse(run, monitor);
  return [=](Report& report, Monitor& watching) {
    Lab lab(std::bind_front(read_lab_request, run), lab_page(command_for(run).name, run));
    HttpServer server(port.value_or(usual_port),
                      port ? std::nullopt : std::optional<std::uint16_t>(0),
                      [&](HttpRequest request) { return lab.answer(std::move(request)); });
    report.set_text("address", fmt::format("http://127.0.0.1:{}/", server.port()));
    log_line(
        fmt::format("The lab is open at {}\nThe address holds a secret, which keeps out this "
                    "machine's other users. Ctrl-C closes the lab.",
                    server.address()));
    server.serve(watching);
  };
}

}  // namespace

Command lab_command() {
  return {
      .name = "lab",
      .summary = "watch runs in a browser, and teach from its lessons",
      .options = {"Lab", "Graph", "Model", "Protocol", "Problem", "Ending", "Faults", "Checking",
                  "every", "Sampling", "Verifying", "Counting", "Locality", "Synthesis", "seed",
                  "engine", "Network"},
      .prepare = prepare_lab,
      .notes =
          "Without options the page opens at the first lesson; with them, at the run that they\n"
          "describe. Examples:\n"
          "  locus lab\n"
          "  locus lab --graph cycle:12 --protocol my.py --loss 10%\n"
          "  locus lab --export site"};
}

}  // namespace locus
