#pragma once

#include <span>
#include <string>
#include <vector>

#include "locus/actors/faults/periods.hpp"
#include "locus/models/base/random.hpp"

namespace locus {

/// Where and when a search wants a fault to strike. The fault's kind draws the rest.
struct FaultAim {
  const Graph& graph;
  Random& random;
  bool in_rounds = false;
  bool has_adversary = false;

  Vertex vertex = 0;
  /// One to which `vertex` can send, and all of those.
  Vertex peer = 0;
  std::vector<Vertex> receivers;
  /// Those that a vertex might have had.
  std::span<const std::string> inputs;
  /// The next fault will strike at `peer`, so this one should single it out.
  bool is_chained = false;
  Period time;
  Period rounds;

  When by_time() const { return {time}; }
  /// So that the protocol sees it: by round or by time, as its style needs.
  When seen() const { return in_rounds ? When{rounds, true} : When{time}; }
  When seen_for_good() const { return {{seen().period.start, never}, in_rounds}; }
};

/// One way to draw a fault, under the name by which `--faults` asks for it. `explore` looks at one
/// draw to learn what the name stands for, so all its draws must have the same kinds of parts.
template <class Kind>
struct Drawing {
  const char* name;
  Kind (*draw)(const FaultAim&);
};

/// Shorter periods, and periods with rounder numbers. The best come first.
std::vector<When> simpler_periods(const When& when);

/// The fault with each of those.
template <class Kind>
std::vector<Kind> with_simpler_periods(const Kind& fault) {
  std::vector<Kind> faults;
  for (const When& when : simpler_periods(fault.when)) faults.emplace_back(fault).when = when;
  return faults;
}

}  // namespace locus
