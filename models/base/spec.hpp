#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

/// A name with parameters, as in `coloring:q=9` or `regular:n=100,d=3`.
/// Every failure is an InputError that quotes the whole text.
class Spec {
 public:
  explicit Spec(std::string_view text);

  const std::string& name() const { return name_; }
  /// Everything after the first colon, for forms such as `grid:4x4`.
  const std::string& argument() const { return argument_; }

  /// Rejects a parameter that is not among `keys`, is repeated or has no value. Call it first.
  void allow(const std::vector<std::string>& keys) const;

  std::optional<std::string> find(std::string_view key) const;
  /// Without a fallback, the parameter is required.
  std::string text(std::string_view key) const;
  double number(std::string_view key, std::optional<double> fallback = {}) const;
  std::uint64_t count(std::string_view key, std::optional<std::uint64_t> fallback = {}) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string text_;
  std::string name_;
  std::string argument_;
};

}  // namespace locus
