#pragma once

#include <vector>

#include "locus/actors/network/options.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// `profile`, changed by the link options in `settings`, which may be a [[link]] table.
/// In virtual time every delay must be positive.
LinkProfile read_profile(Settings& settings, LinkProfile profile, bool virtual_time);

/// The arcs that a [[link]] table is about: both directions, unless it says `one-way`.
std::vector<Arc> read_link_arcs(Settings& table, const Graph& graph);

/// Link options that a command has been given in other words.
struct ImpliedLink {
  LinkProfile profile;
  std::set<std::string_view> options;
};

/// Fills in all that the options, the graph's attributes and the tables say about links and hosts.
void read_links(Settings& settings, const Graph& graph, bool virtual_time, NetworkOptions& network,
                const ImpliedLink& implied = {});

/// The links, and the layers above them, that the options and the [[link]] tables describe.
/// In virtual time every delay must be positive, and has a default.
NetworkOptions read_network(Settings& settings, const Graph& graph, bool virtual_time, Style style,
                            bool reach_all);

}  // namespace locus
