#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/actors/faults/changes.hpp"
#include "locus/actors/faults/fault.hpp"
#include "locus/actors/network/hosts.hpp"
#include "locus/actors/network/link_profile.hpp"
#include "locus/actors/network/script.hpp"

namespace locus {

enum class SynchronizerKind : std::uint8_t { alpha, beta, gamma, none };
enum class LinkMode : std::uint8_t { reliable, fifo, raw };

/// One direction of a link, for a period of time.
struct LinkPeriod {
  Arc arc = 0;
  Period period;
  LinkProfile profile;
};

/// Which values a message between vertices that no edge joins takes from the quickest path.
struct PathValues {
  bool delay = false;
  bool rate = false;
  bool loss = false;

  bool any() const { return delay || rate || loss; }
};

struct NetworkOptions {
  LinkProfile link;
  /// By arc, in place of `link`, where the graph's attributes set some options. Else empty.
  std::vector<LinkProfile> arc_links;
  /// The names of those options.
  std::vector<std::string> from_graph;
  /// These replace `link` and `arc_links`; of two for one arc, the later counts.
  std::vector<LinkOverride> overrides;
  /// These replace all of the above while they last; the later counts here too.
  std::vector<LinkPeriod> periods;
  std::vector<Fault> faults;
  Changes changes;
  Script script;
  SynchronizerKind synchronizer = SynchronizerKind::alpha;
  LinkMode links = LinkMode::reliable;
  /// As Problem::reach_all: `link` then also joins the vertices that no edge does.
  bool reach_all = false;
  /// These replace those of `link` there.
  PathValues along_paths;
  /// Unless it is empty, it gives the delay there. That of the edges is in `arc_links`.
  Sites sites;
  Hosts hosts;

  /// Before any override.
  const LinkProfile& link_of(Arc arc) const { return arc_links.empty() ? link : arc_links[arc]; }
};

/// The mean delay on `simulated` when none is given. Virtual time needs a positive one.
constexpr Duration default_virtual_delay = std::chrono::milliseconds(1);

const char* name_of(SynchronizerKind kind);
const char* name_of(LinkMode mode);

}  // namespace locus
