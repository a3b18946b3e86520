#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "locus/harness/hosting/needs.hpp"

namespace locus {

/// A built-in protocol that is written in Python, under python/locus/library.
struct LibraryProtocol {
  std::string_view name;
  std::string_view summary;
  /// What judges it unless --check says otherwise.
  std::string_view checker;
  /// As its class declared them when the program was built.
  Needs needs = {};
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
