#include "locus/actors/network/network.hpp"

#include "locus/actors/network/quickest_paths.hpp"

namespace locus {

Network::Network(const Graph& graph, const NetworkOptions& options)
    : laws_{LinkLaw(options.link)},
      usual_(options.link),
      hosts_(options.hosts),
      has_host_queues_(hosts_.have_queues()),
      schedules_(graph),
      script_(options.script),
      synchronizer_(options.synchronizer),
      links_(options.links) {
  for (const BasicFault& part : parts_of(options.faults, graph)) {
    std::visit([&](const auto& it) { it.apply(schedules_); }, part);
    note_unrest(std::visit([](const auto& it) { return Fault(it); }, part), schedules_);
  }
  const auto disturb = [&](Period period) {
    schedules_.timed.unrest.add(period.end == never ? Period{period.start, period.start + 1}
                                                    : period);
  };
  for (const LinkPeriod& it : options.periods) disturb(it.period);
  for (const auto& [whose, timeline] : hosts_.spells) {
    for (const auto& spell : timeline.all()) disturb(spell.period);
  }
  apply(options.changes, graph, schedules_);
  schedules_.timed.seal();
  schedules_.by_round.seal();

  if (!options.arc_links.empty() || !options.overrides.empty()) {
    law_of_arc_.resize(graph.arc_count());
  }
  for (Arc arc = 0; arc < options.arc_links.size(); ++arc) {
    const Arc back = graph.reverse(arc);
    if (back < arc && options.arc_links[back] == options.arc_links[arc]) {
      law_of_arc_[arc] = law_of_arc_[back];
    } else {
      law_of_arc_[arc] = static_cast<std::uint32_t>(laws_.size());
      laws_.emplace_back(options.arc_links[arc]);
    }
  }
  for (const auto& [arc, profile] : options.overrides) {
    law_of_arc_[arc] = static_cast<std::uint32_t>(laws_.size());
    laws_.emplace_back(profile);
  }

  const Arc distinct = std::max<Arc>(1, static_cast<Arc>(law_of_arc_.size()));
  double total_delay = 0;
  for (Arc arc = 0; arc < distinct; ++arc) {
    note(law(arc), 0);
    total_delay += static_cast<double>(law(arc).mean);
  }
  if (options.reach_all) note_distant_laws(graph, options);
  if (hosts_.queue > 0) first_misbehaviour_ = 0;
  for (const auto& [arc, period, profile] : options.periods) {
    const LinkLaw periodic(profile);
    periodic_laws_[arc].add(period, periodic);
    note(periodic, period.start);
  }
  typical_delay_ = to_time(total_delay / distinct);

  if (synchronizer_ == SynchronizerKind::beta) cluster_roles_ = spanning_trees(graph);
  if (synchronizer_ == SynchronizerKind::gamma) cluster_roles_ = shallow_clusters(graph);
}

void Network::note_distant_laws(const Graph& graph, const NetworkOptions& options) {
  note(usual_law(), 0);
  if (options.along_paths.any() && graph.arc_count() > 0) {
    paths_ = std::make_shared<QuickestPaths>(graph, options);
    note(LinkLaw(paths_->quickest_possible()), 0);
    // Heavy losses on many edges may round to a certain one.
    has_dead_links_ |= options.along_paths.loss && misbehaves();
  }
  sites_ = options.sites;
  if (sites_.empty()) return;
  // Whatever the jitter, no delay is below a tenth of its mean.
  const Time least = std::ranges::min(sites_.delays).count();
  shortest_delay_ = std::min(shortest_delay_, usual_.jitter.count() > 0 ? least / 10 : least);
}

void Network::note(const LinkLaw& law, Time from) {
  shortest_delay_ = std::min(shortest_delay_, law.shortest);
  has_rate_limits_ |= law.nanoseconds_per_bit > 0;
  has_dead_links_ |= law.dead();
  if (law.misbehaves()) first_misbehaviour_ = std::min(first_misbehaviour_, from);
}

LinkLaw Network::distant_law(Vertex from, Vertex to) const {
  if (!has_distant_laws()) return usual_law();
  LinkProfile link = paths_ ? paths_->between(from, to) : usual_;
  if (!sites_.empty()) link.delay = sites_.delay(from, to);
  return LinkLaw(link);
}

const LinkLaw& Network::periodic_law(Arc arc, Time now) const {
  const auto found = periodic_laws_.find(arc);
  const LinkLaw* periodic = found == periodic_laws_.end() ? nullptr : found->second.at(now);
  return periodic == nullptr ? law(arc) : *periodic;
}

Time Network::next_law_change(Arc arc, Time now) const {
  const auto found = periodic_laws_.find(arc);
  return found == periodic_laws_.end() ? never : found->second.next_change(now);
}

Time Network::link_layer_start() const {
  if (links_ == LinkMode::raw) return never;
  // Waiting for the outage means that adding one to a run leaves all before it as it was.
  return links_ == LinkMode::fifo ? 0 : std::min(first_misbehaviour_, faults().first_outage());
}

}  // namespace locus
