#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

/// A built-in protocol that is written in Python, under python/locus/library.
struct LibraryProtocol {
  /// What it cannot run without.
  enum Need : std::uint8_t {
    ids = 1U << 0,
    complete = 1U << 1,
    connected = 1U << 2,
    ring = 1U << 3,
    reach_all = 1U << 4,
    fifo = 1U << 5,
    until = 1U << 6,
  };
  enum class Inputs : std::uint8_t { texts, numbers, whole_numbers, bits };
  /// A key of --param. Its value is the `word` if there is one, and else a whole number.
  struct Param {
    std::string_view key;
    std::uint64_t least = 0;
    std::string_view word = {};
  };

  std::string_view name;
  std::string_view summary;
  /// What judges it unless --check says otherwise.
  std::string_view checker;
  /// Options with which it runs.
  std::string_view example;
  unsigned needs = 0;
  std::vector<Param> params = {};
  Inputs inputs = Inputs::texts;
};

/// A built-in checker that is written in Python, under python/locus/library/checks.
struct LibraryChecker {
  std::string_view name;
  std::string_view demand;
};

std::span<const LibraryProtocol> library_protocols();
std::span<const LibraryChecker> library_checkers();
/// Null if there is none.
const LibraryProtocol* find_library_protocol(std::string_view name);

/// The path in the Python package of the protocol, or of the checker, with this name. It is empty
/// if there is none.
std::string library_module(std::string_view name);
std::string library_checker_module(std::string_view name);
const std::string& module_source(const std::string& module);

}  // namespace locus
