#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "locus/models/base/monitor.hpp"

namespace locus {

constexpr std::size_t most_text_bytes = std::size_t{2} << 30U;

/// The whole of a text file, or of standard input for "-", through clean_text.
/// Throws an InputError that names the file, or a Refusal past most_text_bytes.
std::string read_text(const std::string& path, const Monitor& monitor = no_monitor());

/// Ends every line with "\n", makes no-break spaces plain, and drops byte-order marks, also where
/// files were joined. Throws an InputError that starts with `source` if the bytes are not text.
std::string clean_text(std::string bytes, std::string_view source);

/// How messages name a path: printable, and "standard input" for "-".
std::string source_name(std::string_view path);

}  // namespace locus
