#include "locus/harness/output/safe_text.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "locus/models/base/text.hpp"

namespace locus {

std::string printable_lines(std::string_view text, std::string_view margin) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, '\n' + std::string(margin));
}

std::string one_line(std::string_view text) {
  if (text.find('\n') == std::string_view::npos) return printable(text);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (line.find_first_not_of(" ^~") != std::string_view::npos)
      lines.push_back(printable(trim(line)));
  }
  return join(lines, " | ");
}

std::string shell_word(std::string_view word) {
  const auto harmless = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("%+,-./:=@_").find(letter) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, harmless)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace locus
