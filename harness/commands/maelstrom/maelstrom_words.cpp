#include "locus/harness/commands/maelstrom/maelstrom_words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus::maelstrom {
namespace {

// Jepsen has these for real machines and for its own log.
constexpr std::array idle_flags{"--no-ssh", "--strict-host-key-checking", "--leave-db-running",
                                "--logging-json"};
constexpr std::array idle_options{"--username", "--password", "--ssh-private-key"};

/// Jepsen joins the names from these options, in this order.
constexpr std::array naming_options{"--nodes-file", "--nodes", "--node"};

std::string names_in_file(const std::string& path) {
  const std::string text = read_text(path);
  std::vector<std::string> names;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) names.emplace_back(trim(line));
  }
  if (names.empty()) throw InputError("--nodes-file: {} has no names", source_name(path));
  return join(names, ",");
}

}  // namespace

Settings take_words(std::vector<std::string>& words) {
  Settings taken;
  if (!words.empty() && (words[0] == "--help" || words[0] == "-h")) return taken;
  if (words.empty() || words[0] != "test") {
    throw InputError("of Maelstrom's commands there is only test: locus maelstrom test --help");
  }
  std::vector<std::string> options;
  std::array<std::vector<std::string>, naming_options.size()> names;
  bool is_past_options = false;
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::string word = words[i];
    if (is_past_options || !word.starts_with('-')) {
      taken.add("arguments", word);
      continue;
    }
    is_past_options = word == "--";
    if (is_past_options || std::ranges::count(idle_flags, word) > 0) continue;
    if (word == "-w") word = "--workload";
    if (word == "-n") word = "--node";
    // Elsewhere this is a link's speed.
    if (word == "--rate" || word.starts_with("--rate=")) word.insert(2, "op-");
    const std::string name = word.substr(0, word.find('='));
    const auto take_value = [&] {
      if (name != word) return word.substr(name.size() + 1);
      if (i + 1 < words.size() && !words[i + 1].starts_with("--")) return words[++i];
      throw InputError("{} needs a value", name);
    };
    if (const std::size_t way = std::ranges::find(naming_options, name) - naming_options.begin();
        way < names.size()) {
      names.at(way).push_back(way == 0 ? names_in_file(take_value()) : take_value());
    } else if (std::ranges::count(idle_options, name) > 0) {
      take_value();
    } else {
      options.push_back(word);
      const OptionInfo* info = word.starts_with("--") ? find_option(word.substr(2)) : nullptr;
      if (info != nullptr && info->kind != ValueKind::flag && i + 1 < words.size()) {
        options.push_back(words[++i]);
      }
    }
  }
  std::vector<std::string> all;
  for (const auto& some : names) all.insert(all.end(), some.begin(), some.end());
  if (!all.empty()) options.push_back("--nodes=" + join(all, ","));
  words = std::move(options);
  return taken;
}

}  // namespace locus::maelstrom
