#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/overwrites.hpp"
#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/commands/readers/worker_brief.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/commands/sweep/plot_requests.hpp"
#include "locus/harness/commands/sweep/rows.hpp"
#include "locus/harness/experiments/sweep/plots.hpp"
#include "locus/harness/inputs/input_pairs.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/page/plot_page.hpp"
#include "locus/harness/runs/execution.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct SweepRequest {
  Sweep sweep;
  std::string name;
  std::string out_path;
  std::string report_path;
  /// The [[plot]] tables, which can be read in full only once the checker has named its measures.
  std::vector<Settings> plots;
  unsigned threads = 1;
  /// For results that have no seed yet.
  std::uint64_t seed = 0;
  std::shared_ptr<Workers> workers;
};

std::vector<std::string> row_options() {
  std::vector<std::string> names;
  for (const OptionInfo& option : option_catalogue()) {
    const bool is_taken = std::ranges::any_of(experiments(), [&](const Experiment& experiment) {
      return find_command(experiment.command).takes(option.name);
    });
    if (is_taken && option.describes_run()) names.emplace_back(option.name);
  }
  return names;
}

void report_rows(Report& report, const SweepRequest& request, const Results& results) {
  const std::vector<std::string> columns = result_columns(request.sweep);
  const std::size_t status = 1 + request.sweep.grid.columns().size();
  std::map<std::string, std::pair<std::size_t, std::string>> failures;
  std::vector<bool> applies(status);
  std::size_t failed = 0;
  for (std::size_t row = 0; row < request.sweep.grid.size(); ++row) {
    const std::vector<std::string_view> cells = results.cells(row);
    for (std::size_t i = 0; i < status; ++i) applies[i] = applies[i] || !cells[i].empty();
    if (cells[status] == "complete") continue;
    ++failed;
    auto& [count, example] = failures[std::string(cells[status])];
    if (count++ == 0) example = fmt::format("row {}: {}", row + 1, cells[columns.size() - 2]);
  }
  report.set_count("failed", failed);
  for (const auto& [kind, failure] : failures) {
    report.set_count("failures/" + kind, failure.first);
    report.line(kind, fmt::format("{}; {}", counted(failure.first, "row"), failure.second));
  }
  for (std::size_t i = 0; i < status; ++i) {
    if (!applies[i] && columns[i] != "graph_seed") {
      report.note(fmt::format("{} had no effect on any row", columns[i]));
    }
  }
  if (const auto lost = failures.find(std::string(not_run_status)); lost != failures.end()) {
    report.fail(
        ExitStatus::cannot_be_met,
        fmt::format("{} could not run on this machine, and the same command tries again; {}",
                    counted(lost->second.first, "row"), lost->second.second));
  }
  const auto rejected = failures.find(std::string(rejected_status));
  if (rejected != failures.end() && rejected->second.first == request.sweep.grid.size()) {
    report.fail(ExitStatus::bad_input, "no row could run; " + rejected->second.second);
  }
}

void execute_sweep(const SweepRequest& request, Report& report, Monitor& monitor) {
  const Sweep& sweep = request.sweep;
  std::optional<OutputFile> page;
  if (!request.report_path.empty()) page.emplace(request.report_path);
  Results results(sweep, request.out_path, request.seed, request.threads, monitor);
  const std::size_t resumed = results.size();
  report.set_text("command", sweep.experiment.command);
  report.set_count("rows", sweep.grid.size());
  report.set_count("resumed", resumed);
  report.set_count("repeated", results.repeated());
  report.set_count("seed", results.seed());
  report.set_text("out", request.out_path);
  report.line("sweep", fmt::format("{} of locus {}, seed {}", counted(sweep.grid.size(), "row"),
                                   sweep.experiment.command, results.seed()));
  if (resumed > 0) {
    report.line("resumed",
                counted(resumed, "row") + " had been run already" +
                    (results.repeated() > 0 ? fmt::format("; a repeat of {} showed no change",
                                                          with_commas(results.repeated()))
                                            : ""));
  }
  if (results.unchecked() > 0) {
    report.note(
        fmt::format("{} from Locus 0.1.0, which kept no fingerprint of imported "
                    "modules and scripts; they are taken to be unchanged",
                    counted(results.unchecked(), "row is", "rows are")));
  }

  try {
    run_sweep(sweep, results, request.threads, request.workers.get(), monitor);
  } catch (const Interrupted&) {
    throw Interrupted("interrupted; {} has {}, and the same command goes on from there",
                      printable(request.out_path), counted(results.size(), "row"));
  }
  results.finish();
  report.line("results", request.out_path);
  report_rows(report, request, results);
  if (!page || report.status() != ExitStatus::done) return;

  std::vector<Plot> plots;
  for (const PlotRequest& plot : read_plots(sweep, results.columns(), request.plots))
    plots.push_back(draw_plot(sweep, results, plot));
  page->write(plot_page(request.name, plots, report.summary()));
  page->commit();
  report.set_text("report", request.report_path);
  report.line("plots", request.report_path);
}

/// Moves the rows' options and tables out of the settings.
Sweep read_sweep(Settings& settings, const std::vector<Settings>& cases) {
  const auto is_given = [&](const char* name) {
    return settings.has(name) ||
           std::ranges::any_of(cases, [&](const Settings& one) { return one.has(name); });
  };
  if (!settings.has("command")) settings.set("command", is_given("model") ? "sample" : "run");
  const Experiment experiment =
      *settings.read("command", [](const std::string& name) { return find_experiment(name); });
  const Command& command = find_command(experiment.command);
  const auto check = [&](const Settings& table, const std::string& name) {
    if (!command.takes(name)) table.fail(name, "has no effect on locus " + command.name);
  };

  Settings rows = settings.take_tables();
  if (rows.has_tables() && !command.takes("loss")) {
    settings.fail("command", command.name + " has no network for the scenario's tables");
  }
  for (const std::string& name : option_names()) {
    if (!settings.has(name) || !describes_run(name)) continue;
    // A seed varies the graph, even where the command draws nothing at random.
    if (name != "seed") check(settings, name);
    const std::string origin = settings.entries().at(name).origin;
    for (const std::string& value : settings.texts(name)) rows.add(name, value, origin);
  }
  for (const Settings& one : cases) {
    for (const auto& [name, entry] : one.entries()) check(one, name);
  }
  const Grid grid(rows, cases, settings.count("repetitions", 1).value_or(1));
  return {experiment,
          grid,
          rows.has("seed"),
          [=](std::size_t row, std::uint64_t seed, unsigned threads, const Monitor& monitor) {
            return measure(experiment, grid.settings(row, seed), threads, monitor);
          },
          [=](std::size_t row, std::uint64_t seed, FileDigests& digests) {
            return ids_of_row(experiment.command, grid.settings(row, seed), digests, seed);
          },
          [=](std::size_t row) { return code_named_in(grid.settings(row, 0)); }};
}

/// The last `typed` inputs are the command line's, and replace the file's for the same vertex.
void replace_inputs(Settings& settings, const std::vector<Settings>& cases, std::size_t typed) {
  if (typed == 0) return;
  PairSplitter pairs(settings, cases);
  const Settings::Entry all = settings.entries().at("input");
  const std::size_t first_typed = all.values.size() - typed;
  const auto vertex_of = [&](std::size_t i) { return pairs.split("input", all.values[i]).first; };
  std::set<std::string_view> replaced;
  for (std::size_t i = first_typed; i < all.values.size(); ++i) replaced.insert(vertex_of(i));
  settings.erase("input");
  for (std::size_t i = 0; i < all.values.size(); ++i) {
    if (i >= first_typed || !replaced.contains(vertex_of(i)))
      settings.add("input", all.values[i], all.origin);
  }
}

Job prepare_sweep(Settings& settings, Report& /*report*/, Monitor& /*monitor*/) {
  std::array tables{ExtraTables{"case", row_options()}, ExtraTables{"plot", plot_keys()}};
  const std::optional<std::string> file = settings.text("file");
  if (file) {
    const std::size_t typed_inputs = settings.texts("input").size();
    inherit_scenario(settings, *file, tables);
    replace_inputs(settings, tables[0].found, typed_inputs);
  } else if (!settings.has("graph") && !settings.has("model") && !settings.has("changes")) {
    throw InputError("the sweep's file is missing, as in `locus sweep FILE.toml`");
  }
  reject_overwrites(settings, settings);
  for (const Settings& one : tables[0].found) reject_overwrites(settings, one);
  reject_foreign_files(settings);
  const auto request = std::make_shared<SweepRequest>(read_sweep(settings, tables[0].found));
  request->name = file && *file != "-" ? std::filesystem::path(*file).stem().string() : "sweep";
  request->out_path = read_output(settings, "out", ".csv").path;
  if (request->out_path.empty()) request->out_path = request->name + ".csv";
  request->report_path = read_output(settings, "report", ".html").path;
  request->plots = tables[1].found;
  check_plots(request->sweep, request->plots);
  request->threads = read_threads(settings);
  request->seed = request->sweep.seeded ? *to_count(trim(settings.texts("seed")[0]))
                                        : std::random_device()() % 1'000'000'000;
  request->workers = read_workers(settings);
  if (request->workers) {
    request->workers->order_for_row = [sweep = request->sweep](std::size_t row,
                                                               std::uint64_t seed) {
      return row_order(sweep.experiment.command, sweep.grid.settings(row, seed));
    };
  }
  return with_work_report(request->workers, [request](Report& report, Monitor& monitor) {
    execute_sweep(*request, report, monitor);
  });
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .summary = "many runs into a table and plots",
      .options = {"Sweeping", "Graph", "Model", "Protocol", "Problem", "Ending", "Faults",
                  "Checking", "every", "Sampling", "Verifying", "Counting", "Limits", "Execution",
                  "Workers", "Network", "out", "report"},
      .prepare = prepare_sweep,
      .notes =
          "FILE.toml is a scenario in which any option may be a list. An option that is\n"
          "repeated here is a list too, and replaces the file's; --param and --pin replace\n"
          "only their own key. The results go to --out, or to FILE.csv in this folder; the same\n"
          "command goes on where a killed sweep stopped.\n\n"
          "Examples:\n"
          "  locus sweep examples/sweeps/synchronizers.toml --report plots.html\n"
          "  locus sweep --graph torus:8x8 --protocol luby-mis --protocol my.py --repetitions 20",
      .positional = "file",
      .repeatable = option_names(),
      .resumes = true};
}

}  // namespace locus
