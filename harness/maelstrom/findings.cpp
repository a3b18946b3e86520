#include "locus/harness/maelstrom/findings.hpp"

#include <algorithm>
#include <map>

#include "locus/harness/runs/load_report.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {
namespace {

double in_seconds(Time time) {
  return static_cast<double>(time) / 1e9;
}

std::size_t count_with(const Record& record, histories::Outcome outcome) {
  return std::ranges::count(record.operations, outcome,
                            [](const Operation& it) { return it.call.outcome; });
}

double availability_of(const Record& record) {
  return record.operations.empty()
             ? 1
             : static_cast<double>(count_with(record, histories::Outcome::ok)) /
                   static_cast<double>(record.operations.size());
}

void report_faults(const Plan& plan, Report& report) {
  Json& all = report.json()["faults"] = Json::array();
  std::map<std::string, std::uint64_t> counts;
  const auto add = [&](const char* kind, const std::vector<Vertex>& victims, Period period) {
    Json names = Json::array();
    for (const Vertex v : victims) names.push_back(plan.names[v]);
    all.push_back({{"kind", kind},
                   {"nodes", std::move(names)},
                   {"from_s", in_seconds(period.start)},
                   {"until_s", period.end == never ? Json() : Json(in_seconds(period.end))}});
    ++counts[kind];
  };
  for (const Fault& fault : plan.network.faults) {
    const auto* crash = std::get_if<faults::Crash>(&fault);
    add(crash != nullptr && crash->amnesia ? "kill" : kind_of(fault), vertices_of(fault),
        when_of(fault).period);
  }
  for (const Pause& pause : plan.pauses) add("pause", {pause.vertex}, pause.period);
  std::vector<std::string> words;
  words.reserve(counts.size());
  for (const auto& [kind, count] : counts) {
    words.push_back(counted(count, kind, kind == "crash" ? "crashes" : ""));
  }
  if (!words.empty()) report.line("faults", join(words, ", "));
}

void report_quantiles(std::vector<Time> times, const char* key, const char* label,
                      const char* meaning, Report& report) {
  if (times.empty()) return;
  std::ranges::sort(times);
  std::vector<std::string> words;
  for (const auto& [name, percent] : {std::pair<const char*, std::size_t>{"median", 50},
                                      {"p95", 95},
                                      {"p99", 99},
                                      {"max", 100}}) {
    const double milliseconds = 1e3 * in_seconds(times[(times.size() * percent - 1) / 100]);
    report.set_number(fmt::format("{}/{}", key, name), milliseconds);
    words.push_back(fmt::format("{} {:.1f}", name, milliseconds));
  }
  report.line(label, fmt::format("{} ms, {}", join(words, ", "), meaning));
}

void report_anomalies(const Plan& plan, const Record& record, const histories::Verdict& verdict,
                      Report& report) {
  constexpr std::size_t most_shown = 3;
  report.set_count("anomaly_count", verdict.anomaly_count);
  Json all = Json::array();
  for (const histories::Anomaly& anomaly : verdict.anomalies) {
    std::string text = fmt::format("{}: {}", anomaly.kind, anomaly.explanation);
    Json operations = Json::array();
    for (const std::size_t id : anomaly.operations) {
      const Operation& it = record.operations[id];
      const std::string& node = plan.names[plan.node_of(it.client)];
      text += fmt::format("\n  #{:<4} {:.4f}-{:.4f} s  {} at {}  {} -> {}", id,
                          in_seconds(it.call.start), in_seconds(it.call.end),
                          client_name(it.client), node, it.request, printable(it.reply));
      operations.push_back({{"operation", id},
                            {"client", client_name(it.client)},
                            {"node", node},
                            {"start_ns", it.call.start},
                            {"end_ns", it.call.end},
                            {"outcome", name_of(it.call.outcome)},
                            {"request", it.request},
                            {"reply", it.reply}});
    }
    if (all.size() < most_shown) report.line("anomaly", text);
    all.push_back({{"kind", anomaly.kind},
                   {"explanation", anomaly.explanation},
                   {"operations", std::move(operations)}});
  }
  report.json()["anomalies"] = std::move(all);
}

/// A kind of operation that never succeeded. That contradicts nothing, and shows nothing either.
struct Untried {
  std::string reason;
  /// It was not just that the nodes were down, or that the key was missing or had another value.
  bool is_their_fault = false;
};

Untried find_untried(const Record& record) {
  struct Tally {
    /// The first that a node left without an answer, or else the first.
    const Operation* first = nullptr;
    bool is_neglected = false;
    bool is_ok = false;
  };
  std::map<std::string, Tally> tallies;
  for (const Operation& it : record.operations) {
    Tally& tally = tallies[it.type];
    const bool is_neglected = it.was_sent && !it.is_answered;
    if (tally.first == nullptr || (is_neglected && !tally.is_neglected)) tally.first = &it;
    tally.is_neglected |= is_neglected;
    tally.is_ok |= it.call.outcome == histories::Outcome::ok;
  }
  Untried untried{record.operations.empty() ? "there were no operations" : ""};
  for (const auto& [type, tally] : tallies) {
    if (tally.is_ok || untried.is_their_fault) continue;
    const bool is_silent = tally.first->reply.starts_with("no reply");
    untried = {fmt::format("no {} succeeded; one got {}{}", type, tally.first->reply,
                           is_silent ? ". Does the node answer it, and flush its output?" : ""),
               tally.is_neglected};
  }
  return untried;
}

}  // namespace

void report_plan(const Plan& plan, Report& report) {
  report.set_text("workload", plan.workload.name);
  report.set_texts("nodes", plan.names);
  report.set_count("clients", plan.clients);
  report.set_count("seed", plan.seed);
  report.set_flag("replays", false);
  report.line("workload",
              fmt::format("{}, {}, {}", plan.workload.name, counted(plan.node_count(), "node"),
                          counted(plan.clients, "client")));
  if (const auto& isolation = plan.workload.isolation) {
    const std::vector<std::string> forbidden = histories::forbidden_by(*isolation);
    report.set_texts("forbidden", forbidden);
    report.line("forbidden", join(forbidden, ", "));
    for (const std::string& model : isolation->partly_checked) {
      report.note(model + " forbids more than this, which neither Maelstrom nor Locus looks for");
    }
  }
  report.line("seed", fmt::format("{}, which fixes the workload and the faults; a run in real time "
                                  "does not replay",
                                  plan.seed));
  report_hosts(report, plan.network);
  report_faults(plan, report);
}

void report_figures(const Record& record, const std::vector<std::int64_t>& stable_latencies,
                    Report& report) {
  using enum histories::Outcome;
  const std::size_t count = record.operations.size();
  report.set_count("operations/count", count);
  std::vector<std::string> outcomes;
  for (const histories::Outcome outcome : {ok, failed, unknown}) {
    report.set_count(fmt::format("operations/{}", name_of(outcome)), count_with(record, outcome));
    outcomes.push_back(with_commas(count_with(record, outcome)) + ' ' + name_of(outcome));
  }
  report.set_number("availability", availability_of(record));
  report.line("operations", fmt::format("{}: {}; availability {:.4g}", with_commas(count),
                                        join(outcomes, ", "), availability_of(record)));

  const MessageCounts& messages = record.messages;
  report.json()["messages"] = {{"servers", messages.servers},
                               {"clients", messages.clients},
                               {"dropped", messages.dropped},
                               {"duplicated", messages.duplicated},
                               {"overflowed", messages.overflowed}};
  const auto each = [&](std::uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(std::max<std::size_t>(count, 1));
  };
  report.set_number("messages_per_operation/servers", each(messages.servers));
  report.set_number("messages_per_operation/all", each(messages.servers + messages.clients));
  std::string text = fmt::format("{} among nodes and services, {:.2f} per operation",
                                 with_commas(messages.servers), each(messages.servers));
  if (messages.dropped > 0) text += fmt::format("; {} lost", with_commas(messages.dropped));
  if (messages.duplicated > 0)
    text += fmt::format("; {} doubled", with_commas(messages.duplicated));
  report.line("messages", text);

  std::vector<Time> latencies;
  for (const Operation& it : record.operations) {
    if (it.is_answered) latencies.push_back(it.call.end - it.call.start);
  }
  report_quantiles(std::move(latencies), "latency_ms", "latency", "until the reply", report);
  report_quantiles(stable_latencies, "stable_latency_ms", "stable", "until every read has it",
                   report);
  if (messages.overflowed > 0) {
    report.note(fmt::format("{} dropped: a node floods the network, or does not read its input",
                            counted(messages.overflowed, "message was", "messages were")));
  }
  for (const std::string& note : record.notes) report.note(note);
}

void report_verdict(const Plan& plan, const Record& record, const histories::Verdict& verdict,
                    Report& report) {
  report_anomalies(plan, record, verdict, report);
  const Untried untried = find_untried(record);
  std::string doubt = untried.reason.empty() ? record.doubt : untried.reason;
  if (doubt.empty()) doubt = verdict.doubt;
  if (verdict.anomaly_count > 0) {
    report.fail(ExitStatus::check_failed,
                fmt::format("the history has {}; the first: {}",
                            counted(verdict.anomaly_count, "anomaly", "anomalies"),
                            printable(verdict.anomalies[0].explanation)));
  } else if (untried.is_their_fault) {
    report.fail(ExitStatus::check_failed, printable(untried.reason));
  } else if (availability_of(record) < plan.availability.value_or(0)) {
    report.fail(ExitStatus::check_failed,
                fmt::format("only {} of {} succeeded, which is less than --availability asks",
                            with_commas(count_with(record, histories::Outcome::ok)),
                            counted(record.operations.size(), "operation")));
  } else if (!doubt.empty()) {
    report.fail(ExitStatus::cannot_be_met, "no verdict: " + printable(doubt));
    report.set_null("valid");
    return report.line("valid", "unknown");
  }
  report.set_flag("valid", report.status() == ExitStatus::done);
  report.line("valid", report.status() == ExitStatus::done ? "yes" : "no");
}

}  // namespace locus::maelstrom
