#include "locus/harness/commands/command.hpp"

#include "locus/harness/commands/maelstrom/maelstrom_words.hpp"
#include "locus/harness/commands/maelstrom/plan_settings.hpp"
#include "locus/harness/commands/recipe.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/maelstrom/findings.hpp"
#include "locus/harness/maelstrom/nemesis.hpp"
#include "locus/harness/maelstrom/nodes.hpp"
#include "locus/harness/maelstrom/pictures.hpp"
#include "locus/harness/maelstrom/trial.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/harness/runs/load_report.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

void test_nodes(const maelstrom::Plan& plan, maelstrom::Record& record, Report& report,
                Monitor& monitor) {
  maelstrom::Store store(plan);
  const auto workload = maelstrom::make_workload(plan.workload);
  maelstrom::report_plan(plan, report);
  report.set_text("store", store.folder());
  report.line("logs", store.folder());
  try {
    maelstrom::run_trial(plan, *workload, store, record, monitor);
  } catch (const maelstrom::NodeFailure& failure) {
    for (const std::string& note : store.close_logs()) report.note(note);
    if (const std::string tail = store.log_tail(failure.node); !tail.empty()) {
      report.set_text("stderr", tail);
      report.line(plan.names[failure.node] + ".log", tail);
    }
    report.set_flag("valid", false);
    report.line("valid", "no");
    return report.fail(failure.status(), failure.what());
  }
  for (const std::string& note : store.close_logs()) record.notes.push_back(note);
  const histories::Verdict verdict = workload->judge(monitor);
  maelstrom::report_figures(record, workload->stable_latencies(), report);
  report_load(report, record.load, record.queue_drops, [&](Vertex v) { return plan.names[v]; });
  maelstrom::report_verdict(plan, record, verdict, report);
}

std::string maelstrom_page(const maelstrom::Plan& plan, maelstrom::Record record, Settings settings,
                           const Report& report) {
  PageContent content;
  maelstrom::show_trial(plan, std::move(record), content);
  // No scenario can hold these.
  std::string words =
      " --bin " + shell_word(plan.command[0]) + (plan.command.size() > 1 ? " --" : "");
  for (const std::string& word : std::span(plan.command).subspan(1))
    words += ' ' + shell_word(word);
  settings.erase("arguments");
  settings.set("seed", std::to_string(plan.seed));
  Json recipe = recipe_json("maelstrom test", settings, false);
  recipe["line"].get_ref<std::string&>() += words;
  content.show_outcome(std::move(recipe), report);
  return content.page();
}

Job prepare_maelstrom(Settings& settings, Report& report, Monitor& monitor) {
  const maelstrom::Plan first = maelstrom::read_plan(settings, report, monitor);
  const std::uint64_t tests = settings.count("test-count", 1).value_or(1);
  const OutputPath path = read_output(settings, "report", ".html");
  return [first, tests, path, given = settings](Report& whole, Monitor& watcher) {
    constexpr std::size_t most_events = 60'000;
    std::optional<OutputFile> page = open_if_wanted(path);
    // Only the last test is reported.
    for (std::uint64_t done = 1;; ++done) {
      maelstrom::Plan plan = first;
      plan.seed += done - 1;
      maelstrom::add_nemesis_faults(plan);
      maelstrom::Record record{.most_events = page ? most_events : 0};
      Report last;
      last.json() = whole.json();
      last.block(whole.summary());
      last.set_count("tests", done);
      if (tests > 1) last.line("test", fmt::format("{} of {}", done, tests));
      test_nodes(plan, record, last, watcher);
      if (done < tests && last.status() == ExitStatus::done) continue;
      whole = std::move(last);
      if (!page) return;
      page->write(maelstrom_page(plan, std::move(record), given, whole));
      return page->commit();
    }
  };
}

}  // namespace

Command maelstrom_command() {
  return {
      .name = "maelstrom",
      .summary = "test a Maelstrom node, in any language, under faults",
      .options = {"Maelstrom", "Beyond Maelstrom", "Graph", "seed", "delay", "link-delay", "jitter",
                  "distribution", "loss", "link-loss", "burst", "duplicate", "latencies", "uplink",
                  "downlink", "queue", "processing", "report"},
      .prepare = prepare_maelstrom,
      .notes = fmt::format(
          "Workloads: {}\n\nJepsen's -n NAME, --node NAME and --nodes-file FILE add to --nodes. "
          "Its options\n"
          "that Maelstrom has no use for, such as --no-ssh, are ignored.\n\nThe word test comes "
          "first, and words after -- go to the program:\n"
          "  locus maelstrom test -w echo --bin ./echo.py --node-count 1 --time-limit 10\n"
          "  locus maelstrom test -w broadcast --bin python3 --nemesis partition -- node.py",
          join(maelstrom::workload_names(), ", ")),
      .take_words = maelstrom::take_words};
}

}  // namespace locus
