#include "locus/protocols/samplers/registry/registry.hpp"

#include <fmt/core.h>

#include "locus/models/base/text.hpp"

namespace locus {

// Each is defined in the folder of its name.
SamplerHandle luby_glauber_sampler();
SamplerHandle local_metropolis_sampler();
SamplerHandle lazy_metropolis_sampler();
SamplerHandle chromatic_sampler();
SamplerHandle glauber_sampler();
SamplerHandle async_metropolis_sampler();
SamplerHandle cftp_sampler();
SamplerHandle partial_rejection_sampler();
SamplerHandle jvv_sampler();
SamplerHandle exact_sampler();
SamplerHandle ancestral_sampler();
SamplerHandle swendsen_wang_sampler();
SamplerHandle random_cluster_sampler();
SamplerHandle monotone_sampler();
SamplerHandle pfaffian_sampler();
SamplerHandle jerrum_sinclair_sampler();
SamplerHandle wilson_sampler();
SamplerHandle hogwild_sampler();

std::span<const SamplerHandle> samplers() {
  static const std::vector<SamplerHandle> all{luby_glauber_sampler(),
                                              local_metropolis_sampler(),
                                              lazy_metropolis_sampler(),
                                              chromatic_sampler(),
                                              glauber_sampler(),
                                              async_metropolis_sampler(),
                                              swendsen_wang_sampler(),
                                              cftp_sampler(),
                                              partial_rejection_sampler(),
                                              jvv_sampler(),
                                              exact_sampler(),
                                              ancestral_sampler(),
                                              random_cluster_sampler(),
                                              monotone_sampler(),
                                              pfaffian_sampler(),
                                              jerrum_sinclair_sampler(),
                                              wilson_sampler(),
                                              hogwild_sampler()};
  return all;
}

const AutoStages& auto_stages() {
  const auto named = [](std::string_view name) { return parse_sampler(name).sampler; };
  static const AutoStages stages{
      .chains = {named("luby-glauber"), named("chromatic"), named("local-metropolis"),
                 named("lazy-metropolis")},
      .piloted = {named("cftp"), named("partial-rejection")},
      .shortcuts = {named("random-cluster"), named("monotone-cftp"), named("pfaffian")},
      .not_distributed = {named("ancestral"), named("exact")},
      .long_chains = {named("jerrum-sinclair")},
      .patient = {named("cftp")},
      .trees = named("wilson")};
  return stages;
}

std::vector<SamplerFacts> sampler_menu() {
  std::vector<SamplerFacts> menu{
      {.name = "auto", .summary = "the one with a guarantee that takes the fewest rounds"}};
  for (const SamplerHandle& sampler : samplers()) menu.push_back(sampler->facts());
  return menu;
}

SamplerChoice parse_sampler(std::string_view text) {
  const Spec spec(text);
  if (spec.name() == "auto") {
    spec.allow({});
    return {};
  }
  for (const SamplerHandle& sampler : samplers()) {
    if (sampler->name() == spec.name()) return {sampler->with(spec)};
  }
  std::vector<std::string> names;
  for (const SamplerFacts& facts : sampler_menu()) names.push_back(facts.name);
  const std::string advice = suggestion(spec.name(), names);
  throw InputError("{} is not FILE.py, FILE.so, exec:COMMAND or a sampler{}",
                   in_quotes(spec.name()),
                   advice.empty() ? "; the samplers are " + join(names, ", ") : advice);
}

std::string sampler_help() {
  std::string text = "Samplers, for --protocol:\n";
  const auto add = [&](const std::string& spelling, const std::string& summary) {
    text += fmt::format("  {:<28} {}\n", spelling, summary);
  };
  for (const SamplerFacts& facts : sampler_menu())
    add(facts.name + facts.parameters, facts.summary);
  for (const SamplerHandle& sampler : samplers()) {
    for (const auto& [spelling, mistake] : sampler->facts().wrong_variants) {
      add(spelling, "also wrong: " + mistake);
    }
  }
  return text;
}

}  // namespace locus
