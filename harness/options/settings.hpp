#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "locus/harness/options/environment.hpp"
#include "locus/models/base/error.hpp"

namespace locus {

/// An option that does not apply, and that its reader cannot just leave unread.
class OptionWithoutEffect : public InputError {
 public:
  OptionWithoutEffect(std::string option, const std::string& message)
      : InputError("{}", message), option_(std::move(option)) {}

  const std::string& option() const { return option_; }

 private:
  std::string option_;
};

/// Options as text, by name without the dashes, from a command line, a scenario or a program.
/// Reading an option marks it as used; whatever is left unused would have had no effect.
/// So read an option only where it matters. Every failure names the option and where it was given.
class Settings {
 public:
  struct Entry {
    std::vector<std::string> values;
    /// "FILE:LINE", or empty for the command line.
    std::string origin;
    bool used = false;
    std::string why_unused;
  };

  Settings() = default;
  Settings(std::initializer_list<std::pair<std::string, std::string>> options);

  /// Replaces any earlier value. A flag's value is "true".
  void set(const std::string& name, std::string value, std::string origin = {});
  /// Adds one more value to an option that may be repeated.
  void add(const std::string& name, std::string value, std::string origin = {});
  void erase(const std::string& name) { entries_.erase(name); }
  /// Erases what `winner` sets too. Of a repeated option, such as `param`, that is only the same
  /// keys. Returns the first option that lost anything.
  std::optional<std::string> yield_to(const Settings& winner);
  /// Takes over what `defaults` sets and this does not, and all its tables.
  void inherit(const Settings& defaults);

  // These two do not mark anything as used.
  bool has(std::string_view name) const { return entries_.contains(name); }
  const std::map<std::string, Entry, std::less<>>& entries() const { return entries_; }

  std::vector<std::string> texts(std::string_view name);
  std::optional<std::string> text(std::string_view name);
  std::string required_text(std::string_view name);
  bool flag(std::string_view name);
  std::optional<std::uint64_t> count(
      std::string_view name, std::uint64_t least = 0,
      std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
  std::optional<double> number(std::string_view name);
  /// A number strictly between 0 and 1, such as an error or a confidence.
  std::optional<double> fraction(std::string_view name);
  std::optional<std::chrono::nanoseconds> duration(std::string_view name);
  std::optional<std::uint64_t> size(std::string_view name);
  /// The value's place among `choices`.
  std::optional<std::size_t> choice(std::string_view name, const std::vector<std::string>& choices);

  /// The option through `parse`, whose InputError is reported as this option's.
  template <class Parse>
  auto read(std::string_view name, const Parse& parse)
      -> std::optional<decltype(parse(std::string()))> {
    const auto value = text(name);
    if (!value) return std::nullopt;
    try {
      return parse(*value);
    } catch (const InputError& error) {
      fail(name, error.what());
    }
  }

  /// The option as messages name it: "--name", or "FILE:LINE: name".
  std::string label(std::string_view name) const;
  [[noreturn]] void fail(std::string_view name, std::string_view cause) const;

  /// Says why an option, if given, would have no effect: "has no effect REASON".
  void decline(std::string_view name, std::string reason);
  /// The same where reading cannot go on: throws OptionWithoutEffect.
  [[noreturn]] void fail_without_effect(std::string_view name, std::string_view reason) const;
  std::vector<std::string> unused() const;
  /// Throws an InputError for the first option, or key of a table, that nothing has read.
  void reject_unused() const;

  /// A scenario's tables of one of the table_kinds(), such as "fault" for [[fault]].
  std::vector<Settings>& tables(std::string_view kind) { return tables_[std::string(kind)]; }
  const std::vector<Settings>& tables(std::string_view kind) const;
  bool has_tables() const;
  /// Moves all the tables out, into settings that hold nothing else.
  Settings take_tables();

  /// Where such a table starts, as "FILE:LINE".
  std::string table_origin;
  Environment environment;

 private:
  void reject_unused_keys(std::string_view kind) const;

  std::map<std::string, Entry, std::less<>> entries_;
  std::map<std::string, std::vector<Settings>, std::less<>> tables_;
  /// What readers have asked for, to tell what a misspelt key stands for.
  std::set<std::string, std::less<>> asked_;
};

/// `--seed`. A fresh one is stored in the settings, so that they then describe the run in full.
std::uint64_t read_seed(Settings& settings);

}  // namespace locus
