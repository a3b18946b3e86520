#include <vector>

#include "locus/models/graph/spanning_trees.hpp"
#include "locus/protocols/samplers/core/descriptor.hpp"

namespace locus {
namespace {

/// Each vertex walks at random until it meets the tree. Keeping only the last exit from every
/// vertex erases the walk's loops, and what is left joins the tree.
class LoopErasedWalks final : public ArrayForm {
 public:
  explicit LoopErasedWalks(const Graph& graph) : graph_(graph) {}

  void compute(DrawnBatch& drawn, std::uint32_t /*max_rounds*/, Monitor& monitor) const override {
    monitor.check();
    if (graph_.arc_count() == 0) return;
    Random random(drawn.batch.seed, drawn.batch.first);
    std::vector<Arc> last_exit(graph_.vertex_count());
    std::vector<bool> is_in_tree(graph_.vertex_count());
    // Any root will do. One in proportion to its degree is soon hit.
    is_in_tree[graph_.head(static_cast<Arc>(random.below(graph_.arc_count())))] = true;
    std::uint64_t steps = 0;
    for (Vertex start = 0; start < graph_.vertex_count(); ++start) {
      for (Vertex v = start; !is_in_tree[v]; v = graph_.head(last_exit[v])) {
        last_exit[v] = graph_.first_arc(v) + static_cast<Port>(random.below(graph_.degree(v)));
        if (++steps % (1U << 20U) != 0) continue;
        monitor.check();
        monitor.progress("steps of random walks", static_cast<double>(steps), 0);
      }
      for (Vertex v = start; !is_in_tree[v]; v = graph_.head(last_exit[v])) {
        is_in_tree[v] = true;
        drawn.values[graph_.edge_of(last_exit[v])] = 1;
      }
    }
  }

 private:
  const Graph& graph_;
};

class WilsonDescriptor final : public SamplerDescriptor {
 public:
  WilsonDescriptor()
      : SamplerDescriptor({.name = "wilson",
                           .summary = "exact, for spanning trees; not distributed",
                           .is_distributed = false,
                           .has_arrays = true}) {}

  PreparedSampler prepare(ModelAnalysis& analysis,
                          const SamplerRequest& /*request*/) const override {
    if (!analysis.instance().is_spanning_tree()) throw Refusal("it takes only spanning trees");
    require_spanning_tree(analysis.instance().graph);
    auto arrays = std::make_shared<const LoopErasedWalks>(analysis.instance().graph);
    return {.guarantee = {Guarantee::Kind::exact, 0,
                          "Wilson's loop-erased random walks, which are not distributed"},
            .make_arrays = [arrays](Monitor& /*monitor*/) { return arrays; }};
  }
};

}  // namespace

SamplerHandle wilson_sampler() {
  return std::make_shared<WilsonDescriptor>();
}

}  // namespace locus
