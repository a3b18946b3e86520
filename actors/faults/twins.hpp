#pragma once

#include "locus/actors/faults/basic_fault.hpp"

namespace locus::faults {

/// A traitor that is two honest copies of a vertex, each heard by some (Bano and others). So it
/// says only what the protocol might, but not the same to all.
struct Twins {
  static constexpr const char* kind = "twins";

  Vertex vertex = 0;
  Twin twin;
  bool in_rounds = false;

  void keys(FaultKeys& table) {
    table.vertex("vertex", vertex);
    table.receivers("side", vertex, twin.side);
    table.require(!twin.side.empty(), "side", "must name the vertices that hear the second copy");
    table.text("input", twin.input);
    table.flag("hears-all", twin.hears_all);
    if (table.protocol() != nullptr) in_rounds = table.protocol()->style() == Style::rounds;
  }

  std::vector<BasicFault> parts(const Graph& /*graph*/) const {
    return {Byzantine{.vertex = vertex, .when = {{}, in_rounds}, .twin = twin}};
  }

  static Twins draw(const FaultAim& aim) {
    Twins it{aim.vertex, {.hears_all = aim.random.chance(0.5)}, aim.in_rounds};
    for (const Vertex u : aim.receivers) {
      if (u == aim.peer || aim.random.chance(0.35)) it.twin.side.push_back(u);
    }
    if (it.twin.side.empty()) it.twin.side.push_back(aim.peer);
    if (!aim.inputs.empty()) it.twin.input = aim.inputs[aim.random.below(aim.inputs.size())];
    return it;
  }
  static std::vector<Drawing<Twins>> drawings() { return {{kind, draw}}; }

  std::vector<Twins> simpler() const {
    std::vector<Twins> all;
    if (twin.input) all.emplace_back(*this).twin.input.reset();
    if (twin.hears_all) all.emplace_back(*this).twin.hears_all = false;
    if (twin.side.size() == 1) return all;
    for (const Vertex spare : twin.side) std::erase(all.emplace_back(*this).twin.side, spare);
    return all;
  }

  Vertex failing_vertex() const { return vertex; }
  bool operator==(const Twins&) const = default;
};

}  // namespace locus::faults
