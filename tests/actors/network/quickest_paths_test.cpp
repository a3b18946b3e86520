#include "locus/actors/network/quickest_paths.hpp"

#include <catch2/catch.hpp>

#include "locus/actors/network/network.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/graph/generators.hpp"

namespace locus::test {
namespace {

using namespace std::chrono_literals;

/// Few distinct values, so that many paths tie, and other ones for each direction.
NetworkOptions random_links(const Graph& graph, std::uint64_t seed) {
  Random random(seed);
  NetworkOptions options{
      .link = {.delay = 1h, .jitter = 3ms}, .reach_all = true, .along_paths = {true, true, true}};
  for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
    options.arc_links.push_back({.delay = 1ms * (1 + random.below(3)),
                                 .rate = 1e6 * static_cast<double>(random.below(3)),
                                 .loss = 0.5 * static_cast<double>(random.below(2))});
  }
  return options;
}

/// Bellman and Ford.
std::vector<LinkProfile> paths_from(const Graph& graph, const NetworkOptions& options,
                                    Vertex source) {
  const auto speed = [](const LinkProfile& link) { return link.rate > 0 ? link.rate : 1e99; };
  const auto rank = [&](const LinkProfile& link) {
    return std::tuple(link.delay, link.loss, -speed(link));
  };
  std::vector<LinkProfile> paths(graph.vertex_count(), {.delay = 1h});
  paths[source] = {};
  for (Vertex pass = 0; pass < graph.vertex_count(); ++pass) {
    for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
      const LinkProfile& first = paths[graph.tail(arc)];
      const LinkProfile& last = options.arc_links[arc];
      const LinkProfile both{.delay = first.delay + last.delay,
                             .rate = speed(first) < speed(last) ? first.rate : last.rate,
                             .loss = 1 - (1 - first.loss) * (1 - last.loss)};
      if (rank(both) < rank(paths[graph.head(arc)])) paths[graph.head(arc)] = both;
    }
  }
  return paths;
}

TEST_CASE("a distant link is the quickest path's, whatever was asked before and by which thread") {
  const Graph graph =
      generate_graph(GENERATE("torus:6x5", "regular:n=30,d=3", "geometric:n=30,r=0.2"));
  const NetworkOptions options = random_links(graph, 5);
  const Vertex n = graph.vertex_count();
  const QuickestPaths cramped(graph, options, 0);
  std::vector<LinkProfile> by_target(std::size_t{n} * n);
  parallel_for(by_target.size(), 2,
               [&](std::size_t i) { by_target[i] = cramped.between(i % n, i / n); });
  const Network network(graph, options);
  for (Vertex from = 0; from < n; ++from) {
    const std::vector<LinkProfile> wanted = paths_from(graph, options, from);
    for (Vertex to = 0; to < n; ++to) {
      if (to == from || graph.find_arc(from, to)) continue;
      const LinkProfile alone = QuickestPaths(graph, options).between(from, to);
      REQUIRE((alone.delay == wanted[to].delay && alone.rate == wanted[to].rate));
      REQUIRE(alone.loss == Approx(wanted[to].loss).margin(1e-12));
      REQUIRE(alone == by_target[std::size_t{to} * n + from]);
      const LinkLaw law = network.distant_law(from, to);
      REQUIRE((law.mean == alone.delay.count() && law.shortest >= network.shortest_delay()));
    }
  }
}

TEST_CASE("only what is given link by link adds up") {
  const Graph graph = generate_graph("path:4");
  NetworkOptions options{.link = {.delay = 5ms, .jitter = 1ms, .loss = 0.6, .burst = 2},
                         .along_paths = {.delay = true}};
  LinkProfile wanted = options.link;
  wanted.delay = 15ms;
  CHECK(QuickestPaths(graph, options).between(0, 3) == wanted);
  CHECK(QuickestPaths(graph, options).between(2, 2) == options.link);
  options.along_paths = {.loss = true};
  const LinkProfile lossy = QuickestPaths(graph, options).between(0, 2);
  CHECK((lossy.delay == 5ms && lossy.loss == Approx(0.84) && lossy.burst == Approx(0.84 / 0.16)));
}

}  // namespace
}  // namespace locus::test
