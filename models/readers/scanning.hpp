#pragma once

#include <algorithm>
#include <string_view>

namespace locus {

// Each take_ function returns a piece from the front of `text`, and removes it there.

inline bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate belongs) {
  std::size_t size = 0;
  while (size < text.size() && belongs(text[size])) ++size;
  const std::string_view piece = text.substr(0, size);
  text.remove_prefix(size);
  return piece;
}

/// The line break is removed but not returned.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Empty at the end of the line.
inline std::string_view take_word(std::string_view& line) {
  take_while(line, is_blank);
  return take_while(line, [](char letter) { return !is_blank(letter); });
}

}  // namespace locus
