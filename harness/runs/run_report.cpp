#include "locus/harness/runs/run_report.hpp"

#include <algorithm>

#include "locus/harness/inputs/fault_text.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/runs/load_report.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

bool is_from_graph(const NetworkOptions& network, const LinkOption& option) {
  return std::ranges::count(network.from_graph, option.name) > 0;
}

std::string link_phrase(const LinkOption& option, const LinkProfile& link) {
  if (option.phrase != nullptr) return option.phrase(link);
  const double value = option.field.get(link);
  return value == 0 ? "" : fmt::format(", {} {}", option.name, option.format(value));
}

/// As in "delay 10ms, loss 5%": the links without an override, with a range for what the graph
/// sets.
std::string describe_links(const NetworkOptions& network) {
  std::string text;
  for (const LinkOption& option : link_options()) {
    if (option.name == "delay" && !network.sites.empty()) {
      const auto [least, most] = std::ranges::minmax(network.sites.delays);
      text += fmt::format(", delays of {} to {} by site", format_duration(least),
                          format_duration(most));
      continue;
    }
    if (!is_from_graph(network, option) || network.arc_links.empty()) {
      text += link_phrase(option, network.link_of(0));
      continue;
    }
    const auto [least, most] = std::ranges::minmax(network.arc_links, {}, option.field.get);
    text +=
        fmt::format(", {} of {} to {} from the graph", option.from_graph.plural,
                    option.format(option.field.get(least)), option.format(option.field.get(most)));
  }
  return text.substr(2);
}

void report_link_options(Report& report, const NetworkOptions& network) {
  for (const LinkOption& option : link_options()) {
    const std::string key = fmt::format("network/{}", option.json_key);
    const double value = option.field.get(network.link);
    if (option.json_unit == 0) {
      report.set_text(key, option.format(value));
    } else {
      report.set_number(key, value / option.json_unit);
    }
    if (option.from_graph.name.empty()) continue;
    report.set_flag(fmt::format("network/{}", option.from_graph.json_key),
                    is_from_graph(network, option));
  }
}

constexpr std::size_t most_lines = 8;

void report_list(Report& report, std::string_view label, const std::vector<std::string>& lines) {
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    report.line(i == 0 ? label : "", lines[i]);
  }
  if (lines.size() > most_lines) {
    report.line("", fmt::format("and {} more", with_commas(lines.size() - most_lines)));
  }
}

}  // namespace

std::vector<std::string> report_faults(Report& report, const NetworkOptions& network,
                                       const Graph& graph) {
  std::vector<std::string> faults;
  faults.reserve(network.faults.size());
  for (const Fault& fault : network.faults) faults.push_back(describe_fault(fault, graph));
  report_list(report, "faults", faults);
  if (!faults.empty()) report.set_texts("faults", faults);
  const Changes& changes = network.changes;
  if (changes.empty()) return faults;
  report.set_count("changes", changes.list.size());
  report.line("changes",
              fmt::format("{}; {} and {} are there at some time", with_commas(changes.list.size()),
                          counted(graph.vertex_count(), "vertex", "vertices"),
                          counted(graph.edge_count(), "edge")));
  return faults;
}

void report_network(Report& report, const Execution& execution, const Graph& graph, Style style) {
  const NetworkOptions& network = execution.network;
  report.set_count("network/seed", execution.network_seed);
  report_link_options(report, network);
  report.set_text("network/links", name_of(network.links));
  std::string layers = fmt::format("{} links", name_of(network.links));
  report.set_null("network/synchronizer");
  if (style == Style::rounds) {
    report.set_text("network/synchronizer", name_of(network.synchronizer));
    layers += fmt::format(", synchronizer {}", name_of(network.synchronizer));
  }
  if (network.along_paths.any()) layers += "; non-neighbours by the quickest path";
  report.line("network", describe_links(network) + "; " + layers);
  report_hosts(report, network);

  std::vector<std::string> overrides;
  overrides.reserve(network.overrides.size());
  for (const auto& [arc, profile] : network.overrides) {
    overrides.push_back(fmt::format("{} -> {}: {}", graph.name(graph.tail(arc)),
                                    graph.name(graph.head(arc)),
                                    describe_links({.link = profile})));
  }
  for (const auto& [arc, period, profile] : network.periods) {
    overrides.push_back(fmt::format(
        "{} -> {} at {} for {}: {}", graph.name(graph.tail(arc)), graph.name(graph.head(arc)),
        format_duration(Duration(period.start)),
        period.end == never ? "good" : format_duration(Duration(period.end - period.start)),
        describe_links({.link = profile})));
  }
  report.set_texts("network/overrides", overrides);
  report_list(report, "links", overrides);
  report.set_texts("network/faults", report_faults(report, network, graph));

  report.set_null("network/unprotected");
  if (const auto reason = why_unprotected(network, graph)) {
    report.set_text("network/unprotected", *reason);
    report.line("unprotected", *reason);
  }
}

void report_cost(Report& report, const RunCost& cost, Engine engine) {
  report.set_count("rounds", cost.rounds);
  std::string rounds = with_commas(cost.rounds);
  if (engine == Engine::simulated) {
    report.set_number("virtual_ms", to_milliseconds(cost.virtual_time));
    rounds += fmt::format(", in {:.6g} ms of virtual time", to_milliseconds(cost.virtual_time));
  }
  report.line("rounds", rounds);
  report_traffic(report, cost.traffic);
}

void report_traffic(Report& report, const Traffic& traffic) {
  for (const auto& [key, count] :
       {std::pair{"messages/protocol", traffic.protocol_messages},
        {"messages/control", traffic.control_messages},
        {"messages/link_acknowledgements", traffic.link_acknowledgements},
        {"messages/retransmitted", traffic.retransmitted},
        {"messages/dropped", traffic.dropped},
        {"messages/duplicated", traffic.duplicated},
        {"messages/corrupted", traffic.corrupted},
        {"bits/protocol", traffic.protocol_bits},
        {"bits/control", traffic.control_bits},
        {"bits/largest_message", traffic.largest_message},
        {"packets/sent", traffic.sent},
        {"packets/delivered", traffic.delivered},
        {"packets/in_flight", traffic.in_flight}}) {
    report.set_count(key, count);
  }

  std::string messages =
      fmt::format("{} protocol, {} control", with_commas(traffic.protocol_messages),
                  with_commas(traffic.control_messages));
  for (const auto& [name, count] : {std::pair{"retransmitted", traffic.retransmitted},
                                    {"dropped", traffic.dropped},
                                    {"duplicated", traffic.duplicated},
                                    {"corrupted", traffic.corrupted}}) {
    if (count > 0) messages += fmt::format(", {} {}", with_commas(count), name);
  }
  report.line("messages", messages);
  report.line("bits",
              fmt::format("{} protocol, {} control; the largest message has {}",
                          with_commas(traffic.protocol_bits), with_commas(traffic.control_bits),
                          with_commas(traffic.largest_message)));
}

void report_failure(Report& report, const std::optional<RunResult>& failure, const Graph& graph) {
  report.set_texts("blocked", {});
  if (!failure) return;
  std::vector<std::string> names;
  std::vector<std::string> waiting;
  for (const BlockedVertex& blocked : failure->blocked) {
    names.push_back(graph.name(blocked.vertex));
    waiting.push_back(fmt::format("vertex {} {}", names.back(), blocked.waits_for));
  }
  report.set_texts("blocked", names);
  report.set_texts("waiting", waiting);
  report_list(report, "blocked", waiting);
  const bool is_unmet =
      failure->status == RunStatus::blocked || failure->status == RunStatus::out_of_time;
  report.fail(is_unmet ? ExitStatus::cannot_be_met : ExitStatus::check_failed, failure->error);
}

}  // namespace locus
