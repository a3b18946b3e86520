#include <catch2/catch.hpp>
#include <set>

#include "locus/actors/faults/fault.hpp"

namespace locus::test {

TEST_CASE("all draws of a fault have the same kinds of parts, since explore looks at only one") {
  const Graph graph(3, {{0, 1}, {0, 2}, {1, 2}});
  const bool in_rounds = GENERATE(false, true);
  Random random(1);
  for (const FaultDrawing& drawing : fault_drawings()) {
    std::set<std::set<std::size_t>> makeups;
    for (int i = 0; i < 50; ++i) {
      const Fault fault = drawing.draw({.graph = graph,
                                        .random = random,
                                        .in_rounds = in_rounds,
                                        .peer = 1,
                                        .receivers = {1, 2},
                                        .time = {i, 100},
                                        .rounds = {i, 100}});
      std::set<std::size_t> kinds;
      for (const BasicFault& part : parts_of({&fault, 1}, graph)) kinds.insert(part.index());
      makeups.insert(kinds);
    }
    INFO(drawing.name);
    CHECK(makeups.size() == 1);
  }
}

}  // namespace locus::test
