#pragma once

#include <string>
#include <vector>

namespace locus {

/// The UAI competition's .PR file, which holds the logarithm of Z to base ten.
std::string pr_text(double log_z);
/// The UAI competition's .MAR file.
std::string mar_text(const std::vector<std::vector<double>>& marginals);

}  // namespace locus
