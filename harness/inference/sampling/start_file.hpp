#pragma once

#include <string>

#include "locus/models/gibbs/instance.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus {

/// A value for each variable: a row under a header of names, as `--out` writes it; a name and a
/// value on each line; or the values alone, in order. Every fault is an InputError.
State read_start_file(const std::string& path, const InputSource& input, const Instance& instance);

}  // namespace locus
