#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "locus/protocols/samplers/chain.hpp"

namespace locus {

enum class SamplerKind : std::uint8_t { automatic, chain, cftp, partial_rejection, jvv, exact };

struct SamplerInfo {
  std::string_view name;
  std::string_view parameters;
  std::string_view summary;
  SamplerKind kind = SamplerKind::chain;
  /// Only for a chain.
  ChainKind chain = ChainKind::luby_glauber;
};

/// The built-in samplers, `auto` first.
std::span<const SamplerInfo> samplers();

/// A built-in sampler with its parameters.
struct SamplerChoice {
  const SamplerInfo* info = nullptr;
  std::optional<double> activity;
  std::optional<std::uint32_t> radius;
  Flaw flaw = Flaw::none;

  bool is_chain() const { return info->kind == SamplerKind::chain; }
  bool is(ChainKind kind) const { return is_chain() && info->chain == kind; }
  std::string name() const;
};

/// Reads text such as "lazy-metropolis:p=0.5". Every fault is an InputError.
SamplerChoice parse_sampler(std::string_view text);

/// The built-in samplers, a line each, for a command's help.
std::string sampler_help();

}  // namespace locus
