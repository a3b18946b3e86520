#pragma once

#include <functional>

#include "locus/actors/faults/basic_fault.hpp"
#include "locus/actors/faults/omit.hpp"
#include "locus/actors/faults/twins.hpp"

namespace locus {

/// Each kind is a plain struct in a header of its own. It must have:
///
///   kind                      its name in a scenario
///   keys(FaultKeys&)          names its keys, for reading, writing and describing it
///   drawings()                the names under which the searches try it, and how to draw it
///   simpler()                 milder faults of its kind, for `hunt` to try in its place
///   failing_vertex()          the one that counts towards `--max-faulty`, if any
///   parts(const Graph&)       the basic faults that it is made of
///
/// A BasicFault has these in place of `parts`:
///
///   apply(FaultSchedules&)    enters it in the tables that the engines consult
///   is_masked()               whether reliable links hide it from a protocol, if it ends
using Fault = std::variant<faults::Crash, faults::Cut, faults::Partition, faults::Slow,
                           faults::Byzantine, faults::Stop, faults::Omit, faults::Corrupt,
                           faults::Skew, faults::Lie, faults::Twins>;

/// One blank fault of each kind.
const std::vector<Fault>& fault_kinds();

const char* kind_of(const Fault& fault);
/// A fault that has no key for it holds throughout the run.
When when_of(const Fault& fault);
/// Those that its keys name: its vertex, the ends of its link, or its side.
std::vector<Vertex> vertices_of(const Fault& fault);
void visit_keys(Fault& fault, FaultKeys& table);

/// The fault with these vertices under its `key`: one for each, unless that key takes a list.
std::vector<Fault> aimed_at(const Fault& fault, std::string_view key,
                            const std::vector<Vertex>& targets);

/// The basic faults that these amount to.
std::vector<BasicFault> parts_of(std::span<const Fault> faults, const Graph& graph);
bool is_masked(const Fault& fault, const Graph& graph);
/// Adds a basic fault to its schedule's `unrest`.
void note_unrest(const Fault& fault, FaultSchedules& schedules);

template <class Kind>
bool has_part(std::span<const Fault> faults, const Graph& graph) {
  return std::ranges::any_of(parts_of(faults, graph),
                             [](const BasicFault& it) { return std::holds_alternative<Kind>(it); });
}

/// The keys, of all kinds, whose values are lists.
std::vector<std::string_view> list_keys_of_faults();
/// Why a scenario could not give this protocol the fault, if it could not.
std::optional<std::string> objection_to_fault(const Fault& fault, const Protocol& protocol);

struct FaultDrawing {
  std::string_view name;
  std::function<Fault(const FaultAim&)> draw;
};

/// Those of all kinds.
const std::vector<FaultDrawing>& fault_drawings();
/// Null if there is none.
const FaultDrawing* find_drawing(std::string_view name);
/// One fault of that name, between the first vertex and `peer`, to learn what such faults are like.
std::optional<Fault> specimen_of(std::string_view name, const Graph& graph, Style style,
                                 Vertex peer = 0);
std::vector<Fault> simpler_faults(const Fault& fault);
std::optional<Vertex> failing_vertex_of(const Fault& fault);

}  // namespace locus
