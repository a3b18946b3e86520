#include "locus/harness/runs/load_report.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string host_value(Resource resource, double value) {
  if (resource == Resource::processor) return format_duration(Duration(std::llround(value)));
  return value == 0 ? "unlimited" : format_rate(value);
}

/// As in "uplink 1mbit to 5mbit".
std::string describe_resource(const Hosts& hosts, Resource resource) {
  std::vector<double> values = hosts.own[resource];
  if (values.empty()) values.push_back(hosts.usual[resource]);
  for (const auto& [whose, timeline] : hosts.spells) {
    if (whose.first != resource) continue;
    for (const auto& spell : timeline.all()) values.push_back(spell.value);
  }
  const auto [least, most] = std::ranges::minmax(values, {}, [&](double value) {
    return value == 0 && resource != Resource::processor ? INFINITY : value;
  });
  return fmt::format("{} {}{}", resource == Resource::processor ? "processing" : name_of(resource),
                     host_value(resource, least),
                     least == most ? "" : " to " + host_value(resource, most));
}

std::uint64_t whole(double amount) {
  return static_cast<std::uint64_t>(std::ceil(amount - 1e-3));
}

}  // namespace

void report_hosts(Report& report, const NetworkOptions& network) {
  if (const Sites& sites = network.sites; !sites.empty()) {
    report.set_texts("network/sites", sites.names);
    report.set_count("network/filled_gaps", sites.gaps);
    std::vector<std::string> names(sites.names.size());
    std::ranges::transform(sites.names, names.begin(), printable);
    report.line("sites", join_first(std::move(names), 8) +
                             (sites.gaps > 0 ? "; " + counted(sites.gaps, "gap") + " filled" : ""));
  }
  const Hosts& hosts = network.hosts;
  std::vector<std::string> parts;
  for (const Resource resource : host_resources) {
    if (hosts.limits(resource)) parts.push_back(describe_resource(hosts, resource));
  }
  if (hosts.queue > 0) parts.push_back("queues of " + counted(hosts.queue, "byte"));
  if (parts.empty()) return;
  report.set_texts("network/hosts", parts);
  report.line("hosts", join(parts, ", "));
}

void report_load(Report& report, const Load& load, std::uint64_t drops,
                 const std::function<std::string(Vertex)>& name_of_vertex) {
  std::vector<std::string> busiest;
  for (const Resource resource : host_resources) {
    const auto [use, v] = load.use[resource];
    if (use == 0) continue;
    report.set_text(fmt::format("hosts/{}/vertex", name_of(resource)), name_of_vertex(v));
    report.set_number(fmt::format("hosts/{}/use", name_of(resource)), use);
    busiest.push_back(
        fmt::format("{} of {}, {:.3g}%", name_of(resource), name_of_vertex(v), 100 * use));
  }
  if (!busiest.empty()) report.line("busiest", join(busiest, "; "));

  std::vector<std::string> queues;
  const Resource longest = std::ranges::max({Resource::uplink, Resource::link, Resource::downlink},
                                            {}, [&](Resource it) { return load.queue[it].amount; });
  if (const auto [bytes, v] = load.queue[longest]; bytes > 0) {
    report.set_text("hosts/longest_queue/at", name_of(longest));
    report.set_text("hosts/longest_queue/vertex", name_of_vertex(v));
    report.set_count("hosts/longest_queue/bytes", whole(bytes));
    queues.push_back(fmt::format("up to {} at {} {} of {}", counted(whole(bytes), "byte"),
                                 longest == Resource::link ? "a" : "the", name_of(longest),
                                 name_of_vertex(v)));
  }
  if (const auto [messages, v] = load.queue[Resource::processor]; messages > 0) {
    report.set_text("hosts/longest_backlog/vertex", name_of_vertex(v));
    report.set_count("hosts/longest_backlog/messages", whole(messages));
    queues.push_back(fmt::format("up to {} at the processor of {}",
                                 counted(whole(messages), "message"), name_of_vertex(v)));
  }
  if (drops > 0) queues.push_back(counted(drops, "packet") + " found one full");
  if (!queues.empty()) report.line("queues", join(queues, "; "));
  if (!busiest.empty() || !queues.empty()) report.set_count("hosts/drops", drops);
}

void report_pace(Report& report, const Pace& pace) {
  report.set_number("slowdown", pace.slowdown);
  const auto& [median, high, most] = pace.late;
  for (const auto& [key, late] :
       {std::pair{"late_ms/p50", median}, {"late_ms/p99", high}, {"late_ms/max", most}})
    report.set_number(key, to_milliseconds(Duration(late)));
  if (!pace.has_clock) return;
  report.line("slowdown", fmt::format("{:.2f} times real time; no event was over {:.2g} ms late",
                                      pace.slowdown, to_milliseconds(Duration(most))));
}

std::vector<Plot> queue_plots(const QueueSeries& series) {
  std::vector<Plot> plots{{"Queues over time", {"seconds"}, {"bytes waiting"}},
                          {"Processors' queues over time", {"seconds"}, {"messages waiting"}}};
  for (const Resource resource :
       {Resource::uplink, Resource::link, Resource::downlink, Resource::processor}) {
    PlotSeries line{name_of(resource)};
    for (Time start = 0; const ByResource<double>& span : series.spans) {
      line.points.push_back({static_cast<double>(start) / 1e9, span[resource]});
      start += series.width;
    }
    if (std::ranges::none_of(line.points, [](const PlotPoint& it) { return it.y > 0; })) continue;
    Plot& plot = plots[resource == Resource::processor ? 1 : 0];
    plot.series.push_back(std::move(line));
    plot.note = "The longest queue of each kind, at any vertex.";
  }
  std::erase_if(plots, [](const Plot& plot) { return plot.series.empty(); });
  return plots;
}

}  // namespace locus
