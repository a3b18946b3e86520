#pragma once

#include "locus/harness/experiments/sweep/measures.hpp"
#include "locus/harness/experiments/sweep/row_ids.hpp"

namespace locus {

/// Runs one row. Any failure is part of the measurement, except that it throws Interrupted.
Measurement measure(const Experiment& experiment, Settings settings, unsigned threads,
                    const Monitor& monitor);

/// The values that are a user's code.
std::vector<std::string> code_named_in(const Settings& settings);

/// From the command, the options, and the contents of the files and the code that they name.
RowIds ids_of_row(const std::string& command, Settings settings, FileDigests& digests,
                  std::uint64_t seed);

}  // namespace locus
