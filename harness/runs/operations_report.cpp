#include "locus/harness/runs/operations_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

double in_unit(Moment moment, bool in_rounds) {
  return static_cast<double>(moment) / (in_rounds ? 1 : 1e6);
}

}  // namespace

void report_operations(Report& report, OperationFigures figures, bool in_rounds) {
  if (figures.invoked == 0) return;
  std::vector<Moment>& latencies = figures.latencies;
  report.set_count("operations/invoked", figures.invoked);
  report.set_count("operations/responded", latencies.size());
  std::string text = fmt::format("{} invoked, {} answered", with_commas(figures.invoked),
                                 with_commas(latencies.size()));
  report.set_null("operations/per_second");
  report.set_null("operations/latency_ms");
  if (!in_rounds && figures.span > 0) {
    const double rate =
        static_cast<double>(latencies.size()) * 1e9 / static_cast<double>(figures.span);
    report.set_number("operations/per_second", rate);
    text += fmt::format(", {:.6g} a second", rate);
  }
  report.line("operations", text);
  if (latencies.empty()) return;
  std::ranges::sort(latencies);
  std::vector<std::string> parts;
  for (const auto& [name, percent] : {std::pair{"p50", 50U}, {"p99", 99U}, {"max", 100U}}) {
    // The least that so many in a hundred do not exceed.
    const double latency =
        in_unit(latencies[(latencies.size() * percent + 99) / 100 - 1], in_rounds);
    report.set_number(fmt::format("operations/latency_{}/{}", in_rounds ? "rounds" : "ms", name),
                      latency);
    parts.push_back(fmt::format("{} {:.6g}{}", name, latency, in_rounds ? "" : " ms"));
  }
  report.line("latency", join(parts, ", ") + (in_rounds ? " rounds" : ""));
}

void report_contradiction(Report& report, std::span<const Operation> operations, const Graph& graph,
                          bool in_rounds) {
  const auto parsed = [](const Output& value) {
    return Json::parse(to_json_text(value), nullptr, false);
  };
  for (const Operation& it : operations) {
    Json entry{{"vertex", graph.name(it.vertex)},
               {"op", it.number},
               {"name", it.name},
               {"arguments", Json::array()}};
    for (const Output& argument : it.arguments) entry["arguments"].push_back(parsed(argument));
    entry[in_rounds ? "invoked_round" : "invoked_ms"] = in_unit(it.start.moment, in_rounds);
    if (it.result) {
      entry[in_rounds ? "responded_round" : "responded_ms"] = in_unit(it.end.moment, in_rounds);
      entry["result"] = parsed(*it.result);
    }
    report.json()["contradiction"].push_back(std::move(entry));
  }
}

void report_no_responses(Report& report) {
  report.set_flag("judged", false);
  report.note(
      "no operation was answered, so the checker had none to judge; a vertex reports them "
      "with invoke and respond");
}

}  // namespace locus
