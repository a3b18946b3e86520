#pragma once

#include <cstdint>
#include <string>
#include <variant>

namespace locus {

/// A vertex's answer: nothing yet, an integer, or any other value as JSON text. From a Python
/// vertex, a NUL and what JSON cannot say may follow the text, so read it with to_json_text.
using Output = std::variant<std::monostate, std::int64_t, std::string>;

/// `null`, the integer, or the text itself.
std::string to_json_text(const Output& output);

}  // namespace locus
