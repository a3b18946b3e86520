#include "locus/harness/commands/command.hpp"

#include "locus/harness/commands/maelstrom/plan_settings.hpp"
#include "locus/harness/commands/recipe.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/maelstrom/findings.hpp"
#include "locus/harness/maelstrom/nemesis.hpp"
#include "locus/harness/maelstrom/nodes.hpp"
#include "locus/harness/maelstrom/pictures.hpp"
#include "locus/harness/maelstrom/trial.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Leaves ordinary options. As in Maelstrom, the words that are none go to the nodes' program.
Settings take_maelstrom_words(std::vector<std::string>& words) {
  Settings taken;
  if (!words.empty() && (words[0] == "--help" || words[0] == "-h")) return taken;
  if (words.empty() || words[0] != "test") {
    throw InputError("of Maelstrom's commands there is only test: locus maelstrom test --help");
  }
  std::vector<std::string> options;
  bool is_past_options = false;
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::string word = words[i];
    if (is_past_options || !word.starts_with('-')) {
      taken.add("arguments", word);
      continue;
    }
    is_past_options = word == "--";
    if (is_past_options) continue;
    if (word == "-w") word = "--workload";
    // Elsewhere this is a link's speed.
    if (word == "--rate" || word.starts_with("--rate=")) word.insert(2, "op-");
    options.push_back(word);
    const OptionInfo* info = word.starts_with("--") ? find_option(word.substr(2)) : nullptr;
    if (info != nullptr && info->kind != ValueKind::flag && i + 1 < words.size()) {
      options.push_back(words[++i]);
    }
  }
  words = std::move(options);
  return taken;
}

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
    store.tend_logs();
    if (const std::string tail = store.log_tail(failure.node); !tail.empty()) {
      report.set_text("stderr", tail);
      report.line(plan.names[failure.node] + ".log", tail);
    }
    report.set_flag("valid", false);
    report.line("valid", "no");
    return report.fail(failure.status(), failure.what());
  }
  store.tend_logs();
  if (store.has_emptied_a_log()) record.notes.emplace_back("a log passed 256 MiB, and was emptied");
  const histories::Verdict verdict = workload->judge(monitor);
  maelstrom::report_figures(record, workload->stable_latencies(), report);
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
                  "distribution", "loss", "link-loss", "burst", "duplicate", "report"},
      .prepare = prepare_maelstrom,
      .notes = fmt::format(
          "Workloads: {}\n\nThe word test comes first, and words after -- go to the program:\n"
          "  locus maelstrom test -w echo --bin ./echo.py --node-count 1 --time-limit 10\n"
          "  locus maelstrom test -w broadcast --bin python3 --nemesis partition -- node.py",
          join(maelstrom::workload_names(), ", ")),
      .take_words = take_maelstrom_words};
}

}  // namespace locus
