#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/output_file.hpp"

namespace locus {

/// The file that an option names, if any. With an `extension`, such as ".csv", it must have that.
OutputPath read_output(Settings& settings, std::string_view option,
                       std::string_view extension = "");

}  // namespace locus
