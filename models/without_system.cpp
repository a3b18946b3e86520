#include "locus/models/base/parallel.hpp"
#include "locus/models/formats/format_readers.hpp"

namespace locus {

// What stands in for threads and Graphviz, in a build that has neither.

unsigned available_threads() {
  return 1;
}

void parallel_for(std::size_t count, unsigned /*threads*/,
                  const std::function<void(std::size_t)>& work) {
  for (std::size_t index = 0; index < count; ++index) work(index);
}

Graph read_dot(GraphText& /*input*/) {
  throw Refusal("this build of Locus cannot read DOT, which needs Graphviz");
}

}  // namespace locus
