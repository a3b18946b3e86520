#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/gibbs/model_builder.hpp"

namespace locus {

/// Reads a MARKOV or BAYES file. `source` names it in messages. Memory is proportional to the
/// text, whatever its header promises.
ModelBuilder parse_uai(std::string_view text, std::string_view source,
                       Monitor& monitor = no_monitor());

struct Observation {
  std::uint64_t variable = 0;
  std::uint64_t value = 0;
  bool operator==(const Observation&) const = default;
};

/// Reads UAI evidence, with or without the older layout's leading sample count.
std::vector<Observation> parse_evidence(std::string_view text, std::string_view source);

void apply_evidence(const std::vector<Observation>& evidence, std::string_view source,
                    ModelBuilder& builder);

}  // namespace locus
