#include "locus/models/exact/uai_results.hpp"

#include <fmt/core.h>

#include <numbers>

namespace locus {

std::string pr_text(double log_z) {
  return fmt::format("PR\n{:.15g}\n", log_z / std::numbers::ln10);
}

std::string mar_text(const std::vector<std::vector<double>>& marginals) {
  std::string text = fmt::format("MAR\n{}", marginals.size());
  for (const std::vector<double>& marginal : marginals) {
    text += fmt::format(" {}", marginal.size());
    for (const double probability : marginal) text += fmt::format(" {:.12g}", probability);
  }
  return text + "\n";
}

}  // namespace locus
