#include "locus/harness/inputs/link_settings.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "locus/harness/inputs/host_settings.hpp"
#include "locus/harness/inputs/link_data.hpp"
#include "locus/harness/inputs/site_settings.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/properties.hpp"

namespace locus {
namespace {

/// Why a profile's values do not go together, and the two options to blame.
struct LinkConflict {
  std::string_view option;
  std::string_view other;
  std::string cause;
};

std::optional<LinkConflict> find_conflict(const LinkProfile& link, bool virtual_time) {
  if (virtual_time && link.delay < std::chrono::nanoseconds(10)) {
    return {{"delay", "delay", "virtual time needs a delay of at least 10ns"}};
  }
  if (link.delay.count() > 0 && !link.floor_raises_mean &&
      link.jitter > widest_jitter * link.delay) {
    return {{"jitter", "delay",
             fmt::format("a jitter of {} is over 10,000 times the delay of {}",
                         format_duration(link.jitter), format_duration(link.delay))}};
  }
  if (link.burst == 0 || link.loss == 1) return std::nullopt;
  // At least one packet gets through between two runs of losses.
  const double least_burst = link.loss / (1 - link.loss);
  if (link.burst >= least_burst * (1 - 1e-12)) return std::nullopt;
  return {{"burst", "loss",
           fmt::format("losing {} takes bursts of at least {:.4g}", format_share(link.loss),
                       least_burst)}};
}

void check_profile(const Settings& settings, const LinkProfile& link, bool virtual_time) {
  if (const auto conflict = find_conflict(link, virtual_time)) {
    settings.fail(settings.has(conflict->option) ? conflict->option : conflict->other,
                  conflict->cause);
  }
}

void read_link_values(Settings& settings, LinkProfile& link) {
  for (const LinkOption& option : link_options()) {
    if (const auto value = settings.read(option.name, option.parse)) option.field.set(link, *value);
  }
}

/// Scenarios before version 3 did not.
bool follows_paths(Settings& settings, const NetworkOptions& network) {
  return settings.choice("distant-links", {"paths", "usual"}) != 1 && network.reach_all;
}

/// A vertex that no path joins to the first.
std::optional<Vertex> out_of_reach(const Graph& graph) {
  const std::vector<std::uint32_t> components = find_components(graph).of_vertex;
  const auto other = std::ranges::find(components, 1);
  return other == components.end() ? std::nullopt
                                   : std::optional<Vertex>(other - components.begin());
}

/// A link that the file says nothing about keeps the option's own value, and needs one. So does
/// the way between two vertices that no path joins.
void take_from_graph(Settings& settings, const LinkOption& option, const Graph& graph,
                     NetworkOptions& network, bool has_value) {
  const std::string_view name = option.from_graph.name;
  const std::vector<double> values = *settings.read(
      name, [&](const std::string& request) { return link_data(graph, option, request); });
  network.from_graph.emplace_back(option.name);
  network.arc_links.resize(graph.arc_count(), network.link);
  bool has_gaps = false;
  for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
    if (!std::isnan(values[arc])) {
      option.field.set(network.arc_links[arc], values[arc]);
    } else if (has_value) {
      has_gaps = true;
    } else {
      settings.fail(
          name, fmt::format("{} has no value; --{} sets one for such edges",
                            describe_edge(graph, {graph.tail(arc), graph.head(arc)}), option.name));
    }
  }
  const std::optional<Vertex> stranded =
      follows_paths(settings, network) ? out_of_reach(graph) : std::nullopt;
  if (stranded && !has_value) {
    settings.fail(
        name, fmt::format("no path joins {} and {}; --{} sets a value for such pairs",
                          in_quotes(graph.name(0)), in_quotes(graph.name(*stranded)), option.name));
  }
  if (!has_gaps && !stranded) {
    settings.decline(option.name, fmt::format("when --{} gives every link its own", name));
  }
}

/// Whether these settings give the option a value, their own or the graph's.
bool sets_link_option(const Settings& settings, std::string_view name) {
  const LinkOption& option = *std::ranges::find(link_options(), name, &LinkOption::name);
  return settings.has(name) || settings.has(option.from_graph.name) ||
         (name == "delay" && settings.has("latencies"));
}

/// Declines each option that shapes another, which is given neither for all links nor for its own.
void decline_idle_options(Settings& settings, bool virtual_time, const ImpliedLink& implied) {
  for (const LinkOption& option : link_options()) {
    if (option.shapes.empty() || sets_link_option(settings, option.shapes)) continue;
    if (implied.options.contains(option.shapes)) continue;
    // In virtual time the delay has a default.
    if (option.shapes == "delay" && virtual_time) continue;
    bool is_shaped = false;
    for (Settings& table : settings.tables("link")) {
      is_shaped |= table.has(option.shapes);
      if (!table.has(option.shapes)) {
        table.decline(option.name, fmt::format("without {}", option.shapes));
      }
    }
    if (!is_shaped) settings.decline(option.name, fmt::format("without --{}", option.shapes));
  }
}

}  // namespace

LinkProfile read_profile(Settings& settings, LinkProfile profile, bool virtual_time) {
  read_link_values(settings, profile);
  check_profile(settings, profile, virtual_time);
  return profile;
}

std::vector<Arc> read_link_arcs(Settings& table, const Graph& graph) {
  const Arc arc = read_arc(table, graph);
  if (table.flag("one-way")) return {arc};
  return {arc, graph.reverse(arc)};
}

void read_links(Settings& settings, const Graph& graph, bool virtual_time, NetworkOptions& network,
                const ImpliedLink& implied) {
  network.link = virtual_time ? LinkProfile{.delay = default_virtual_delay} : implied.profile;
  read_link_values(settings, network.link);
  read_sites(settings, graph, network);
  for (const LinkOption& option : link_options()) {
    if (!settings.has(option.from_graph.name)) continue;
    take_from_graph(settings, option, graph, network,
                    settings.has(option.name) || implied.options.contains(option.name));
  }
  if (network.arc_links.empty()) check_profile(settings, network.link, virtual_time);
  for (Arc arc = 0; arc < network.arc_links.size(); ++arc) {
    if (const auto conflict = find_conflict(network.arc_links[arc], virtual_time)) {
      throw InputError("{}: {}", describe_edge(graph, {graph.tail(arc), graph.head(arc)}),
                       conflict->cause);
    }
  }

  std::map<Arc, LinkProfile> profiles;
  const auto is_timed = [](const Settings& table) { return table.has("at") || table.has("for"); };
  for (Settings& table : settings.tables("link")) {
    if (is_timed(table)) continue;
    for (const Arc arc : read_link_arcs(table, graph)) {
      LinkProfile& profile = profiles.try_emplace(arc, network.link_of(arc)).first->second;
      profile = read_profile(table, profile, virtual_time);
    }
  }
  for (const auto& [arc, profile] : profiles) network.overrides.push_back({arc, profile});
  const auto is_by_link = [&](std::string_view name) {
    const auto sets_it = [&](const Settings& table) { return table.has(name) && !is_timed(table); };
    return std::ranges::count(network.from_graph, name) > 0 ||
           std::ranges::any_of(settings.tables("link"), sets_it);
  };
  if (follows_paths(settings, network))
    network.along_paths = {is_by_link("delay") && network.sites.empty(), is_by_link("rate"),
                           is_by_link("loss")};
  for (Settings& table : settings.tables("link")) {
    if (!is_timed(table)) continue;
    for (const Arc arc : read_link_arcs(table, graph)) {
      const LinkProfile& usual = profiles.contains(arc) ? profiles[arc] : network.link_of(arc);
      network.periods.push_back(
          {arc, read_period(table), read_profile(table, usual, virtual_time)});
    }
  }
  decline_idle_options(settings, virtual_time, implied);
  read_hosts(settings, graph, network);
}

NetworkOptions read_network(Settings& settings, const Graph& graph, bool virtual_time, Style style,
                            bool reach_all) {
  // With α, every pair of vertices would exchange a packet in every round.
  NetworkOptions network{
      .synchronizer = reach_all ? SynchronizerKind::beta : SynchronizerKind::alpha,
      .reach_all = reach_all};
  read_links(settings, graph, virtual_time, network);

  if (const auto mode = settings.choice("links", {"reliable", "fifo", "raw"})) {
    network.links = static_cast<LinkMode>(*mode);
  }
  if (style != Style::rounds) {
    settings.decline("synchronizer", "on an event-style protocol, which has no rounds");
  } else if (const auto kind =
                 settings.choice("synchronizer", {"alpha", "beta", "gamma", "none"})) {
    network.synchronizer = static_cast<SynchronizerKind>(*kind);
  }
  if (reach_all && network.synchronizer == SynchronizerKind::none) {
    settings.fail("synchronizer", "--reach all needs one, to tell which round a message is of");
  }
  return network;
}

}  // namespace locus
