#include <memory>

#include "locus/models/exact/planar_model.hpp"
#include "locus/protocols/samplers/core/descriptor.hpp"

namespace locus {
namespace {

class PlanarSamples final : public ArrayForm {
 public:
  PlanarSamples(const Instance& instance, const EliminationOptions& limits)
      : model_(instance, limits) {}

  /// Also refuses if the numbers would be too long.
  void require_states(Monitor& monitor) const {
    if (model_.log_z(monitor) == log_zero) throw no_feasible_state();
  }

  void compute(DrawnBatch& drawn, std::uint32_t /*max_rounds*/, Monitor& monitor) const override {
    drawn.values = model_.sample(drawn.batch.seed, drawn.batch.first, monitor);
  }

 private:
  PlanarModel model_;
};

class PfaffianDescriptor final : public SamplerDescriptor {
 public:
  PfaffianDescriptor()
      : SamplerDescriptor(
            {.name = "pfaffian",
             .summary = "exact, for planar perfect matchings and Ising; not distributed",
             .is_distributed = false,
             .has_arrays = true}) {}

  bool is_meant_for(const Instance& instance) const override {
    return PlanarModel::takes(instance);
  }

  PreparedSampler prepare(ModelAnalysis& analysis, const SamplerRequest& request) const override {
    auto arrays = std::make_shared<const PlanarSamples>(analysis.instance(), request.limits);
    // A small model is tried at once, while elimination can still take over.
    const bool is_small = analysis.model().variable_count() <= 10'000;
    if (is_small) arrays->require_states(analysis.monitor());
    return {.guarantee = {Guarantee::Kind::exact, 0,
                          "Kasteleyn's Pfaffian of a planar graph, which is not distributed"},
            .make_arrays = [arrays, is_small](Monitor& monitor) {
              if (!is_small) arrays->require_states(monitor);
              return arrays;
            }};
  }
};

}  // namespace

SamplerHandle pfaffian_sampler() {
  return std::make_shared<PfaffianDescriptor>();
}

}  // namespace locus
