#include "locus/harness/checking/explore/findings_report.hpp"

#include <algorithm>
#include <array>

#include "locus/harness/runs/operations_report.hpp"
#include "locus/models/base/text.hpp"

namespace locus::exploring {
namespace {

bool is_in_rounds(const Request& request) {
  return request.scenario.task.protocol->style() == Style::rounds;
}

std::string as_json_list(const std::vector<Output>& outputs) {
  std::vector<std::string> texts;
  texts.reserve(outputs.size());
  for (const Output& output : outputs) texts.push_back(to_json_text(output));
  return '[' + join(texts, ", ") + ']';
}

void report_endings(Report& report, const Findings& findings) {
  constexpr std::size_t most_listed = 1000;
  constexpr std::size_t most_shown = 8;
  constexpr std::size_t widest = 80;
  const Endings& endings = findings.endings;
  std::vector<std::string> listed;
  std::string text = fmt::format("{}{}", endings.has_more ? "over " : "",
                                 counted(endings.kept.size(), "distinct list of final outputs",
                                         "distinct lists of final outputs"));
  // From the back, so that those with the most nulls are the ones left out.
  for (auto it = endings.kept.rbegin(); it != endings.kept.rend() && listed.size() < most_listed;
       ++it) {
    const std::string& list = listed.emplace_back(as_json_list(*it));
    if (listed.size() <= most_shown && list.size() <= widest) text += '\n' + list;
  }
  if (listed.size() > most_shown) text += "\n... --json lists more";
  report.set_count("outcome_count", endings.kept.size());
  report.set_parsed("outcomes", '[' + join(listed, ",") + ']');
  if (!findings.chances)
    report.line("outcomes",
                endings.kept.empty() ? "none: no run that was tried came to an end" : text);
  if (!findings.traits.had_output && !findings.traits.had_response)
    report.note("no vertex ever had an output");
}

/// A protocol that does nothing for ever gives its checker no cause to complain.
void report_judging(Report& report, const Scenario& scenario, const Findings& findings) {
  const Task& task = scenario.task;
  const Checker::Duties duties = task.duties();
  if (!judges(task.checker.get())) {
    report.set_null("judged");
    return report.note("no output was judged; --check names a checker");
  }
  const bool has_telling_loop =
      findings.has_loop &&
      (has_conditions(task.checker.get()) || (findings.traits.had_output && !findings.never_halts));
  const bool has_runs = !findings.endings.kept.empty() || has_telling_loop;
  const bool is_cut_off = scenario.leaves_conditions_untried();
  const bool was_checked =
      has_runs && (duties.check || (has_conditions(task.checker.get()) && !is_cut_off));
  const bool has_specification = operations_judge(task.checker.get()) != nullptr;
  report.set_flag("judged", was_checked || has_specification ||
                                (duties.invariant && findings.traits.had_output));
  if (has_specification && !findings.traits.had_response) report_no_responses(report);
  if (duties.check && !was_checked) report.note("the final check had no run to judge");
  if (is_cut_off) report.note("`eventually` is not judged where --until ends a run");
}

/// What the last bits of a sum of products would only blur.
double rounded(double number) {
  return std::stod(fmt::format("{:.13g}", number));
}

void report_chances(Report& report, const Chances& chances, const Task& task) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::pair<double, std::string>> all;
  all.reserve(chances.outputs.size());
  for (const auto& [outputs, probability] : chances.outputs)
    all.emplace_back(rounded(probability), as_json_list(outputs));
  std::ranges::stable_sort(all, std::greater(), [](const auto& it) { return it.first; });
  std::vector<std::string> items;
  std::vector<std::string> lines;
  for (const auto& [probability, outputs] : all) {
    items.push_back(fmt::format(R"({{"outputs":{},"probability":{}}})", outputs, probability));
    if (lines.size() < most_shown)
      lines.push_back(fmt::format("{:<12.6g} {:.100}", probability, outputs));
  }
  if (all.size() > most_shown)
    lines.push_back(fmt::format("... --json lists all {}", with_commas(all.size())));
  if (chances.endless > 0)
    lines.push_back(fmt::format("{:<12.6g} the run never ends", chances.endless));
  report.set_parsed("distribution", '[' + join(items, ",") + ']');
  report.line("probability", join(lines, "\n"));
  report.set_number("endless_probability", rounded(chances.endless));
  report.set_number("failure_probability", rounded(chances.failure));
  if (chances.failure > 0)
    report.line("", fmt::format("{:<12.6g} the check fails", chances.failure));
  if (!chances.rounds) return report.set_null("expected_rounds");
  report.set_number("expected_rounds", rounded(*chances.rounds));
  report.line("rounds", fmt::format("{:.10g} on average, until {}", *chances.rounds,
                                    has_conditions(task.checker.get()) ? "`eventually` first holds"
                                                                       : "the run ends"));
}

/// Why the search is not exhaustive, if it is not.
std::optional<std::string> shortfall(const Request& request, const Findings& findings) {
  const std::string steps = counted(findings.depth, is_in_rounds(request) ? "step" : "event");
  std::string reach = fmt::format("after {}", counted(findings.states, "state"));
  if (request.graph_count > 1) {
    reach += fmt::format(", at graph {} of {}", with_commas(findings.graphs),
                         with_commas(request.graph_count));
  } else if (request.options.each_ports) {
    reach += fmt::format(", with {} done", counted(findings.worlds, "numbering"));
  } else if (request.options.each_ids) {
    reach +=
        fmt::format(", with {} done", counted(findings.worlds, "order of ids", "orders of ids"));
  } else if (findings.depth > 0) {
    reach += fmt::format("; no run fails within {}", steps);
  }
  if (findings.cutoff == Cutoff::budget) return "--budget ran out " + reach;
  if (findings.cutoff == Cutoff::memory) return "--memory ran out " + reach;
  if (findings.never_halts) {
    return fmt::format(
        "no run fails within {}, but some never halt, and so go past any --max-depth. If that is "
        "meant, give --until, or the checker an `eventually`",
        steps);
  }
  if (findings.cutoff == Cutoff::depth) {
    return fmt::format("no run fails within {}, but some go on past this --max-depth", steps);
  }
  if (findings.traits.read_clock) {
    return "the protocol reads `now` or `round`, and the search has tried it only with both at 0";
  }
  if (findings.traits.checker_read_clock) {
    return "the checker reads `now`, which is always 0 in a search of events; let it go by the "
           "order of its calls";
  }
  return std::nullopt;
}

/// What the protocol may have read, and the search did not try in every way.
std::vector<std::string> held_fixed(const Request& request, const Findings& findings) {
  const ProtocolTraits& traits = findings.traits;
  std::vector<std::string> fixed;
  if (traits.read_ids && !request.options.each_ids) fixed.emplace_back("ids");
  if ((traits.used_coins && !request.rules.each_coin) || !traits.coins_are_known)
    fixed.emplace_back("coins");
  // Even the order of an inbox tells of them.
  if (request.may_read_ports && !request.options.each_ports &&
      (request.graph_count > 1 || request.scenario.graph->max_degree() > 1))
    fixed.emplace_back("ports");
  return fixed;
}

/// As in "no failure with these identifiers".
std::string verdict(const Request& request, const Findings& findings) {
  std::vector<std::string> fixed = held_fixed(request, findings);
  std::ranges::replace(fixed, std::string("ids"), std::string("identifiers"));
  std::string text = "no failure";
  for (std::size_t i = 0; i < fixed.size(); ++i)
    text += (i == 0 ? " with these " : i + 1 < fixed.size() ? ", " : " and ") + fixed[i];
  if (findings.seeds > 1) text += fmt::format(" ({} seeds)", findings.seeds);
  text += ", and the search was exhaustive";
  if (request.rules.safety_only) text += ",\nfor safety only: runs that never end were not judged";
  if (findings.last_idle_round == 0 || request.rules.last_round != no_limit) return text;
  return text + fmt::format(",\nwith restarts up to round {} and for as long as anybody runs",
                            findings.last_idle_round);
}

}  // namespace

void report_scope(Report& report, const Request& request) {
  const SearchOptions& options = request.options;
  const Powers& powers = request.rules.powers;
  std::vector<std::string> parts;
  if (!is_in_rounds(request)) {
    parts.push_back(fmt::format("every order of events on {} links", name_of(request.rules.links)));
  }
  if (!options.each_input.empty()) parts.push_back("inputs from " + join(options.each_input, ", "));
  if (options.each_ids) parts.emplace_back("every order of ids");
  if (options.each_ports) parts.emplace_back("every numbering of ports");
  if (request.rules.each_coin) parts.emplace_back("every fall of the coins");
  std::string faults = options.faults.empty() ? "no faults" : join(options.faults, ", ");
  if (powers.fails_vertices())
    faults += " at up to " + counted(powers.max_faulty, "vertex", "vertices");
  if (powers.has_strikes() && powers.fails_vertices()) {
    faults += fmt::format(", with up to {} each", counted(powers.strikes, "strike"));
  }
  if (powers.churn) faults += fmt::format(", and up to {} going", counted(powers.strikes, "edge"));
  parts.push_back(faults);
  if (!options.lies.empty()) {
    parts.push_back("lies from " + join(options.lies, ", "));
    if (!is_in_rounds(request))
      parts.back() += fmt::format(", with up to {} extra for each receiver", powers.extra_lies);
  }
  report.set_text("protocol", request.scenario.task.protocol->name());
  report.set_count("seed", request.scenario.execution.seed);
  report.set_texts("kinds", options.faults);
  report.set_count("max_faulty", powers.fails_vertices() ? powers.max_faulty : 0);
  report.line("protocol", request.scenario.task.protocol->name());
  report.line("explore",
              fmt::format("{}; seed {}", join(parts, "; "), request.scenario.execution.seed));
  if (!request.hidden_faults.empty()) {
    report.note(fmt::format("the protocol cannot see {}: {}", join(request.hidden_faults, " or "),
                            is_in_rounds(request) ? "in rounds, try stop, omit or amnesia"
                                                  : "--links raw lets them through"));
  }
}

void report_coverage(Report& report, const Request& request, const Findings& findings) {
  const ProtocolTraits& traits = findings.traits;
  report.set_count("states", findings.states);
  report.set_count("graphs", findings.graphs);
  report.set_count("depth", findings.depth);
  report.set_flag("exhaustive", false);
  report.set_flag("found", false);
  report.set_flag("endless", false);
  report.set_flag("safety_only", request.rules.safety_only);
  report.set_flag("reduced", findings.is_reduced);
  report.set_flag("merged", !traits.replayed);
  report.line("states",
              with_commas(findings.states) +
                  (request.graph_count > 1 ? ", on " + counted(findings.graphs, "graph") : "") +
                  (findings.is_reduced ? ", with one of each kind of order" : ""));
  if (findings.chances) report_chances(report, *findings.chances, request.scenario.task);
  if (traits.used_coins || traits.coins_are_known) {
    report.set_flag("coins", traits.used_coins);
  } else {
    report.set_null("coins");
  }
  report.set_texts("fixed", held_fixed(request, findings));
  report.set_count("seeds", findings.seeds);
  if (traits.replayed && request.scenario.task.code &&
      request.scenario.task.code->kind() == UserCode::Kind::python) {
    report.note("some states of the protocol cannot be compared, so equal ones were not merged");
  }
}

void report_pass(Report& report, const Request& request, const Findings& findings) {
  report.set_null("failure");
  report_endings(report, findings);
  report_judging(report, request.scenario, findings);
  const std::optional<std::string> cause = shortfall(request, findings);
  report.set_flag("exhaustive", !cause);
  const bool needs_loops = has_conditions(request.rules.checker) && !request.rules.safety_only &&
                           request.rules.last_round == no_limit;
  if (cause && needs_loops) report.set_flag("conditions_unproved", true);
  if (!cause) {
    report.set_null("cut_short_by");
    return report.line("result", verdict(request, findings));
  }
  constexpr std::array causes{"clock", "max-depth", "memory", "budget"};
  report.set_text("cut_short_by", causes.at(static_cast<std::size_t>(findings.cutoff)));
  report.line("result", "no failure so far, but the search was cut short");
  report.fail(ExitStatus::cannot_be_met, *cause);
}

}  // namespace locus::exploring
