#pragma once

#include <memory>
#include <unordered_map>

#include "locus/actors/network/clusters.hpp"
#include "locus/actors/network/link_law.hpp"
#include "locus/actors/network/timeline.hpp"

namespace locus {

class QuickestPaths;

/// A graph's links, hosts and faults. Immutable, so that many runs can share it.
class Network {
 public:
  /// The graph must outlive it. Throws ImpossibleChange.
  Network(const Graph& graph, const NetworkOptions& options);

  const LinkLaw& law(Arc arc) const { return laws_[law_of_arc_.empty() ? 0 : law_of_arc_[arc]]; }
  const LinkLaw& law(Arc arc, Time now) const {
    return periodic_laws_.empty() ? law(arc) : periodic_law(arc, now);
  }
  /// That of a link without values of its own.
  const LinkLaw& usual_law() const { return laws_[0]; }
  /// For addressed messages between vertices that are not neighbours. Unless it is the usual one,
  /// it may take a search, and is worth keeping.
  LinkLaw distant_law(Vertex from, Vertex to) const;
  bool has_distant_laws() const { return paths_ != nullptr || !sites_.empty(); }
  bool has_one_law() const { return law_of_arc_.empty() && periodic_laws_.empty(); }
  /// Whether a packet's fate does not depend on when it is sent.
  bool is_steady() const {
    return !has_rate_limits() && !has_host_queues() && !has_periodic_laws() && faults().empty();
  }
  bool only_delays() const { return is_steady() && !misbehaves(); }
  bool has_periodic_laws() const { return !periodic_laws_.empty(); }
  /// When the arc's law next changes after `now`, or `never`.
  Time next_law_change(Arc arc, Time now) const;

  const FaultSchedules& schedules() const { return schedules_; }
  /// Those that are given by time.
  const FaultSchedule& faults() const { return schedules_.timed; }
  const Hosts& hosts() const { return hosts_; }
  /// As Hosts::have_queues.
  bool has_host_queues() const { return has_host_queues_; }
  const Script& script() const { return script_; }
  /// Whether all links are alike, and no vertex or link has a fault or a role of its own.
  bool is_same_everywhere() const {
    return law_of_arc_.empty() && periodic_laws_.empty() && cluster_roles_.empty() &&
           schedules_.timed.empty() && schedules_.by_round.empty() && script_.empty() &&
           !has_host_queues_ && !hosts_.limits(Resource::processor);
  }
  SynchronizerKind synchronizer() const { return synchronizer_; }
  LinkMode links() const { return links_; }
  /// By arc, for β and γ.
  const std::vector<ClusterRole>& cluster_roles() const { return cluster_roles_; }

  /// No packet arrives sooner than this.
  Time shortest_delay() const { return shortest_delay_; }
  /// The mean of the links' mean delays.
  Time typical_delay() const { return typical_delay_; }
  bool has_rate_limits() const { return has_rate_limits_; }
  /// Whether some link ever loses, duplicates or corrupts packets, at random or in a full queue.
  bool misbehaves() const { return first_misbehaviour_ != never; }
  /// Whether some link ever lets nothing through.
  bool has_dead_links() const { return has_dead_links_; }
  /// Until this time the link layer has nothing to do, and is bypassed. It may be `never`.
  Time link_layer_start() const;

 private:
  void note_distant_laws(const Graph& graph, const NetworkOptions& options);
  void note(const LinkLaw& law, Time from);
  const LinkLaw& periodic_law(Arc arc, Time now) const;

  std::vector<LinkLaw> laws_;
  /// Empty if all arcs follow the first law.
  std::vector<std::uint32_t> law_of_arc_;
  std::unordered_map<Arc, Timeline<LinkLaw>> periodic_laws_;
  std::shared_ptr<const QuickestPaths> paths_;
  LinkProfile usual_;
  /// Empty without `--reach all`.
  Sites sites_;
  Hosts hosts_;
  bool has_host_queues_;
  FaultSchedules schedules_;
  Script script_;
  SynchronizerKind synchronizer_;
  LinkMode links_;
  std::vector<ClusterRole> cluster_roles_;
  Time shortest_delay_ = never;
  Time typical_delay_ = 0;
  bool has_rate_limits_ = false;
  bool has_dead_links_ = false;
  Time first_misbehaviour_ = never;
};

}  // namespace locus
