#include "locus/harness/sampling/catalog.hpp"

#include "locus/models/base/error.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

SamplerInfo chain(ChainKind kind, std::string_view summary, std::string_view parameters = "") {
  return {name_of(kind), parameters, summary, SamplerKind::chain, kind};
}

const SamplerInfo& find_sampler(const std::string& name) {
  std::vector<std::string> names;
  for (const SamplerInfo& info : samplers()) {
    if (info.name == name) return info;
    names.emplace_back(info.name);
  }
  const std::string advice = suggestion(name, names);
  throw InputError("{} is not FILE.py, FILE.so, exec:COMMAND or a sampler{}", in_quotes(name),
                   advice.empty() ? "; the samplers are " + join(names, ", ") : advice);
}

Flaw read_flaw(const Spec& spec) {
  spec.allow({"filters", "coins"});
  const std::uint64_t filters = spec.count("filters", 3);
  const std::uint64_t coins = spec.count("coins", 1);
  if (filters == 3 && coins == 1) return Flaw::none;
  if (filters == 2 && coins == 1) return Flaw::no_third_filter;
  if (filters == 3 && coins == 2) return Flaw::separate_coins;
  spec.fail("the wrong controls are filters=2 and coins=2, one at a time");
}

}  // namespace

std::span<const SamplerInfo> samplers() {
  using enum ChainKind;
  static const std::vector<SamplerInfo> all{
      {"auto", "", "the one with a guarantee that takes the fewest rounds", SamplerKind::automatic},
      chain(luby_glauber, "the holders of locally highest priorities redraw"),
      chain(local_metropolis, "everybody proposes, and each factor checks"),
      chain(lazy_metropolis, "the same, but each proposes with probability P", "[:p=P]"),
      chain(chromatic, "colour classes redraw in turn; an iteration is a sweep"),
      chain(glauber, "one variable redraws in each iteration: the baseline"),
      chain(async_metropolis, "Metropolis in continuous time, with no synchronizer"),
      {"cftp", "", "exact: coupling from the past", SamplerKind::cftp},
      {"partial-rejection", "", "exact, for hardcore models", SamplerKind::partial_rejection},
      {"jvv", "[:r=R]", "exact, for small pairwise models, from balls of radius R",
       SamplerKind::jvv},
      {"exact", "", "exact, by elimination; not distributed", SamplerKind::exact},
      chain(hogwild, "everybody redraws at once: known to be wrong"),
  };
  return all;
}

std::string SamplerChoice::name() const {
  constexpr std::array flaws{"", ":filters=2", ":coins=2"};
  return std::string(info->name) + flaws.at(static_cast<std::size_t>(flaw));
}

SamplerChoice parse_sampler(std::string_view text) {
  const Spec spec(text);
  SamplerChoice choice{.info = &find_sampler(spec.name())};
  if (choice.is(ChainKind::local_metropolis)) {
    choice.flaw = read_flaw(spec);
  } else if (choice.is(ChainKind::lazy_metropolis)) {
    spec.allow({"p"});
    if (spec.find("p")) choice.activity = spec.number("p");
    if (choice.activity.value_or(1) < 1e-9 || choice.activity > 1) {
      spec.fail("p is a probability, from 1e-9 to 1");
    }
  } else if (choice.info->kind == SamplerKind::jvv) {
    spec.allow({"r"});
    const std::uint64_t radius = spec.count("r", 1);
    if (radius < 1 || radius > 64) spec.fail("r is a radius, from 1 to 64");
    if (spec.find("r")) choice.radius = radius;
  } else {
    spec.allow({});
  }
  return choice;
}

std::string sampler_help() {
  std::string text = "Samplers, for --protocol:\n";
  for (const SamplerInfo& info : samplers()) {
    text +=
        fmt::format("  {:<28} {}\n", fmt::format("{}{}", info.name, info.parameters), info.summary);
  }
  return text +
         fmt::format("  {:<28} also wrong: no third filter\n", "local-metropolis:filters=2") +
         fmt::format("  {:<28} also wrong: a coin at each end of an edge\n",
                     "local-metropolis:coins=2");
}

}  // namespace locus
