#pragma once

#include <string>
#include <string_view>

namespace locus {

/// Text that keeps its lines, as a traceback must, but cannot steer the terminal. Each line after
/// the first starts with `margin`.
std::string printable_lines(std::string_view text, std::string_view margin = "");

/// The same for a table's cell: the lines are joined by " | ", and a traceback's carets left out.
std::string one_line(std::string_view text);

/// A word as a POSIX shell needs it to read it back as text.
std::string shell_word(std::string_view word);

}  // namespace locus
