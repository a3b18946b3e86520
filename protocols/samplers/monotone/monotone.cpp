#include <algorithm>
#include <memory>
#include <utility>

#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/core/descriptor.hpp"
#include "locus/protocols/samplers/monotone/extreme_chains.hpp"

namespace locus {
namespace {

class MonotoneSamples final : public ArrayForm {
 public:
  MonotoneSamples(BipartiteHardcore model, Monitor& monitor)
      : model_(std::move(model)),
        between_checks_(1 + (1U << 18U) / static_cast<std::uint32_t>(model_.order.size() + 16)),
        first_length_(2 + pilot_sweeps(monitor) * 5 / 4) {}

  std::uint32_t first_length() const { return first_length_; }

  void compute(DrawnBatch& drawn, std::uint32_t /*max_rounds*/, Monitor& monitor) const override {
    for (std::uint32_t length = first_length_; length < 1U << 31U; length *= 2) {
      monitor.check();
      ExtremePair pair(model_, drawn.batch.seed, drawn.batch.first);
      for (std::uint32_t ago = length; ago > 0; --ago) {
        pair.sweep(ago);
        if (ago % between_checks_ != 0) continue;
        monitor.check();
        monitor.progress("sweeps from the past", length - ago, length);
      }
      if (!pair.has_met()) continue;
      drawn.values = pair.state();
      return;
    }
    throw Refusal("the extreme runs had not met after a billion sweeps");
  }

 private:
  /// Going forwards, the time to meet has the law that it has from the past.
  std::uint32_t pilot_sweeps(Monitor& monitor) const {
    constexpr std::uint64_t budget = 5'000'000'000;
    const auto most = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        budget / (4 * model_.order.size() + model_.neighbours.size() + 1), 256, 1U << 20U));
    ExtremePair pair(model_, pilot_seed(), 0);
    std::uint32_t sweeps = 0;
    for (; !pair.has_met(); pair.sweep(sweeps++)) {
      if (sweeps == most)
        throw Refusal("a pilot run had not finished after {}", counted(most, "sweep"));
      if (sweeps % between_checks_ != 0) continue;
      monitor.check();
      monitor.progress("a pilot run of monotone-cftp, sweep", sweeps, 0);
    }
    return sweeps;
  }

  BipartiteHardcore model_;
  std::uint32_t between_checks_;
  std::uint32_t first_length_;
};

class MonotoneDescriptor final : public SamplerDescriptor {
 public:
  MonotoneDescriptor()
      : SamplerDescriptor({.name = "monotone-cftp",
                           .summary = "exact, for hardcore on bipartite graphs; not distributed",
                           .is_distributed = false,
                           .has_arrays = true}) {}

  bool is_meant_for(const Instance& instance) const override {
    return BipartiteHardcore::of(instance.model).has_value();
  }

  PreparedSampler prepare(ModelAnalysis& analysis,
                          const SamplerRequest& /*request*/) const override {
    std::optional<BipartiteHardcore> model = BipartiteHardcore::of(analysis.model());
    if (!model) throw Refusal("it takes only hardcore models on bipartite graphs");
    auto arrays = std::make_shared<const MonotoneSamples>(std::move(*model), analysis.monitor());
    return {.guarantee = {Guarantee::Kind::exact, 0,
                          "monotone coupling from the past, which is not distributed"},
            .make_arrays = [arrays](Monitor& /*monitor*/) { return arrays; },
            .is_easy = arrays->first_length() <= 256};
  }
};

}  // namespace

SamplerHandle monotone_sampler() {
  return std::make_shared<MonotoneDescriptor>();
}

}  // namespace locus
