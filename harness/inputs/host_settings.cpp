#include "locus/harness/inputs/host_settings.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "locus/harness/inputs/link_data.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

const char* option_of(Resource resource) {
  return resource == Resource::processor ? "processing" : name_of(resource);
}

std::optional<double> read_host_value(Settings& settings, Resource resource) {
  if (resource != Resource::processor) return settings.read(option_of(resource), parse_rate);
  const std::optional<Duration> time = settings.duration("processing");
  if (time > std::chrono::hours(1)) settings.fail("processing", "is over the limit of 1h");
  return time ? std::optional(static_cast<double>(time->count())) : std::nullopt;
}

void read_host_option(Settings& settings, Resource resource, const Graph& graph, Hosts& hosts) {
  const std::optional<std::string> text = settings.text(option_of(resource));
  if (!text) return;
  const bool is_quantity = trim(*text).find_first_of("0123456789.+-") == 0;
  if (resource == Resource::processor || is_quantity) {
    hosts.usual[resource] = *read_host_value(settings, resource);
    return;
  }
  const LinkOption& rate = *std::ranges::find(link_options(), "rate", &LinkOption::name);
  hosts.own[resource] = *settings.read(option_of(resource), [&](const std::string& request) {
    return vertex_data(graph, rate, request);
  });
}

void read_host_table(Settings& table, const Graph& graph, Hosts& hosts) {
  const Vertex v = read_vertex(table, "vertex", graph);
  const Period period = read_period(table);
  bool sets_any = false;
  for (const Resource resource : host_resources) {
    const std::optional<double> value = read_host_value(table, resource);
    if (!value) continue;
    sets_any = true;
    if (period != Period()) {
      hosts.spells[{resource, v}].add(period, *value);
      continue;
    }
    hosts.own[resource].resize(graph.vertex_count(), hosts.usual[resource]);
    hosts.own[resource][v] = *value;
  }
  // Any other key gets a better message later.
  if (!sets_any && table.unused().empty())
    table.fail("vertex", "a [[host]] needs uplink, downlink or processing");
}

bool has_link_rates(const NetworkOptions& network) {
  const auto has_rate = [](const LinkProfile& link) { return link.rate > 0; };
  return has_rate(network.link) || std::ranges::any_of(network.arc_links, has_rate) ||
         std::ranges::any_of(network.overrides, has_rate, &LinkOverride::profile) ||
         std::ranges::any_of(network.periods, has_rate, &LinkPeriod::profile);
}

}  // namespace

void read_hosts(Settings& settings, const Graph& graph, NetworkOptions& network) {
  Hosts& hosts = network.hosts;
  for (const Resource resource : host_resources) read_host_option(settings, resource, graph, hosts);
  for (Settings& table : settings.tables("host")) read_host_table(table, graph, hosts);
  for (const Resource resource : host_resources) {
    const std::vector<double>& own = hosts.own[resource];
    const auto gap = std::ranges::find_if(own, [](double value) { return std::isnan(value); });
    if (gap == own.end()) continue;
    settings.fail(option_of(resource),
                  fmt::format("vertex {} has no value; a [[host]] table can give it one",
                              in_quotes(graph.name(gap - own.begin()))));
  }
  if (!hosts.have_queues() && !has_link_rates(network)) {
    settings.decline("queue", "without --uplink, --downlink or --rate, since no packet waits");
  } else if (const auto size = settings.size("queue")) {
    if (*size == 0) settings.fail("queue", "must be at least 1B, which lets no packet wait");
    hosts.queue = *size;
  }
}

}  // namespace locus
