#pragma once

#include <string>

namespace locus {

/// The whole of a text file. Throws an InputError that names the file.
std::string read_text(const std::string& path);

}  // namespace locus
