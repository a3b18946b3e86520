#include <fmt/core.h>
#include <cmath>

#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/core/descriptor.hpp"
#include "locus/protocols/samplers/jvv/jvv.hpp"

namespace locus {
namespace {

class JvvDescriptor final : public SamplerDescriptor {
 public:
  explicit JvvDescriptor(std::optional<std::uint32_t> radius = std::nullopt)
      : SamplerDescriptor({.name = "jvv",
                           .parameters = "[:r=R]",
                           .summary = "exact, for pairwise models, from balls of radius R"}),
        radius_(radius) {}

  SamplerHandle with(const Spec& spec) const override {
    spec.allow({"r"});
    if (!spec.find("r")) return shared_from_this();
    const std::uint64_t radius = spec.count("r", 1);
    if (radius < 1 || radius > 100'000) spec.fail("r is a radius, from 1 to 100,000");
    return std::make_shared<JvvDescriptor>(static_cast<std::uint32_t>(radius));
  }

  PreparedSampler prepare(ModelAnalysis& analysis,
                          const SamplerRequest& /*request*/) const override {
    const JvvTuning tuning = tune_jvv(*analysis.local_model(), radius_, analysis.monitor());
    const std::string reason = fmt::format(
        "local rejection at radius {}, in {}; an attempt succeeds with probability at least {:g}",
        tuning.radius, counted(tuning.log_scales.size(), "cluster"),
        std::floor(tuning.success_probability * 1e4) / 1e4);
    return {.guarantee = {Guarantee::Kind::exact, 0, reason},
            .vertex_form = jvv_protocol(analysis.local_model(), tuning),
            .pilot = PilotResult{.finished = true, .rounds = tuning.rounds()},
            .may_reject = true};
  }

 private:
  std::optional<std::uint32_t> radius_;
};

}  // namespace

SamplerHandle jvv_sampler() {
  return std::make_shared<JvvDescriptor>();
}

}  // namespace locus
