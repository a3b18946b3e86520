#include "locus/harness/checking/explore/components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace locus::exploring {

std::vector<Word> strong_components(Word nodes, std::span<const Arrow> arrows) {
  const boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                           boost::no_property, Word, std::size_t>
      graph(boost::edges_are_unsorted_multi_pass, arrows.begin(), arrows.end(), nodes);
  std::vector<Word> components(nodes);
  boost::strong_components(graph, boost::make_iterator_property_map(
                                      components.begin(), get(boost::vertex_index, graph)));
  return components;
}

}  // namespace locus::exploring
