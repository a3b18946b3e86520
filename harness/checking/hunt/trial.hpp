#pragma once

#include <set>

#include "locus/actors/core/turn_record.hpp"
#include "locus/harness/checking/hunt/outcome.hpp"
#include "locus/harness/checking/hunt/search_options.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/runs/scenario.hpp"
#include "locus/models/graph/numberings.hpp"

namespace locus {

/// One message of a traitor, under `--lies`.
struct ChosenLie {
  Vertex from = 0;
  Vertex to = 0;
  /// The round, or in the event style the message's place, from 1, among those between the two.
  std::uint32_t number = 0;
  /// Its place in SearchOptions::lies.
  std::size_t value = 0;
  /// Event style: set for one that is sent then, and stands for no message of the protocol.
  std::optional<Time> at;
};

/// All that differs between the tries of a hunt.
struct Trial {
  std::uint64_t seed = 0;
  LinkProfile link;
  std::vector<Fault> faults;
  /// Beside the scenario's own.
  std::vector<Change> changes;
  /// These say only the `lies`.
  std::vector<Vertex> traitors;
  std::vector<ChosenLie> lies;
  /// Messages that wait while others go first.
  std::vector<Cue> holds;
  /// Empty unless the hunt chooses them.
  std::vector<std::string> inputs;
  std::vector<std::uint64_t> ids;
  Numbering ports;

  std::size_t size() const {
    return faults.size() + changes.size() + traitors.size() + holds.size();
  }
  std::set<Vertex> failing_vertices() const;
  /// Whether a vertex is due to start afresh when it has stopped, which it never will.
  bool has_idle_restart(const Graph& graph) const;
  /// What `--max-strikes` bounds.
  std::uint32_t most_strikes(const Graph& graph) const;
};

struct FailedTrial {
  Trial trial;
  Outcome outcome;
};

/// What the scenario leaves to its tries.
struct TrialFreedom {
  /// The link options that are the same on all links; and of those, the ones without a value.
  std::set<std::string_view> common_link_options;
  std::set<std::string_view> unset_link_options;
  /// What a try's seed replaces. The run's own stays if the network's changes follow from it.
  bool seed = true;
  bool network_seed = true;
  bool max_rounds = true;
};

/// A protocol and its checker, loaded once, to be run in many trials. Any thread may use it.
class TrialRunner {
 public:
  /// The monitor must outlive it.
  TrialRunner(Scenario request, SearchOptions search, TrialFreedom freedom, const Monitor& monitor);

  const Scenario& request() const { return request_; }
  const Graph& graph() const { return *request_.graph; }
  const Protocol& protocol() const { return *request_.task.protocol; }
  bool in_rounds() const { return protocol().style() == Style::rounds; }
  const SearchOptions& search() const { return search_; }
  const TrialFreedom& freedom() const { return freedom_; }

  /// One of a kind that `--faults` names. None if that is no [[fault]].
  std::optional<Fault> specimen(std::string_view kind) const {
    return specimen_of(kind, graph(), protocol().style());
  }

  /// The scenario as it is.
  Trial plain_trial() const;
  /// False if one of its changes cannot happen.
  bool is_possible(const Trial& trial) const;
  Scenario request_for(const Trial& trial) const;

  /// Whether a run is worth ending early: it has an invariant, and ends only with `--until`.
  bool can_cut_short() const;
  /// What `locus run` would find. If `end` cuts the run short, its end is not judged.
  Outcome run(const Trial& trial, Time end = never, TurnLog* log = nullptr,
              TraceSink* trace = nullptr) const;

 private:
  void set_links(const LinkProfile& link, NetworkOptions& network) const;
  void add_traitors(const Trial& trial, NetworkOptions& network) const;

  Scenario request_;
  SearchOptions search_;
  TrialFreedom freedom_;
  std::vector<Message> lies_;
  const Monitor& monitor_;
};

}  // namespace locus
