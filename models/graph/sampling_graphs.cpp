#include "locus/models/graph/sampling_graphs.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace locus {

Graph aztec_diamond(Vertex order) {
  GraphLabels labels;
  std::vector<double>& xs = labels.vertex_attributes["x"];
  std::vector<double>& ys = labels.vertex_attributes["y"];
  std::vector<Edge> edges;
  Vertex above = 0;
  for (Vertex y = 0; y < 2 * order; ++y) {
    const Vertex half = std::min(y + 1, 2 * order - y);
    for (Vertex x = order - half; x < order + half; ++x) {
      const auto v = static_cast<Vertex>(xs.size());
      xs.push_back(x);
      ys.push_back(y);
      if (x > order - half) edges.push_back({v - 1, v});
      if (x + above >= order && x < order + above) edges.push_back({v - half - above, v});
    }
    above = half;
  }
  return {2 * order * (order + 1), edges, std::move(labels)};
}

Graph tube_graph(Vertex layers, Vertex width, Vertex matchings, Random random) {
  std::set<Edge> joins;
  std::vector<Vertex> partners(width);
  std::iota(partners.begin(), partners.end(), 0);
  for (Vertex matching = 0; matching < matchings; ++matching) {
    random.shuffle(std::span(partners));
    for (Vertex v = 0; v < width; ++v) {
      while (joins.contains({v, partners[v]})) {
        const auto other = static_cast<Vertex>(random.below(width));
        if (!joins.contains({other, partners[v]})) std::swap(partners[v], partners[other]);
      }
    }
    for (Vertex v = 0; v < width; ++v) joins.insert({v, partners[v]});
  }
  GraphLabels labels;
  std::vector<Edge> edges;
  for (Vertex layer = 0; layer < layers; ++layer) {
    const Vertex gadget = layer / 2;
    labels.vertex_attributes["gadget"].resize(std::size_t{layer + 1} * width, gadget);
    labels.vertex_attributes["side"].resize(std::size_t{layer + 1} * width,
                                            layer % 2 == 0 ? 1 : -1);
    for (const auto [from, to] : joins) {
      edges.push_back({layer * width + from, (layer + 1) % layers * width + to});
    }
  }
  return {layers * width, edges, std::move(labels)};
}

}  // namespace locus
