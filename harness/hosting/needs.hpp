#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace locus {

/// What a protocol cannot run without. python/locus/needs.py says what each part means.
struct Needs {
  /// A key of --param. Its value is the `word` if there is one, and else a whole number.
  struct Param {
    std::string key;
    std::uint64_t least = 0;
    std::string word;
  };

  /// Such as "complete" and "until".
  std::set<std::string> conditions;
  /// Without a list, it takes any.
  std::optional<std::vector<Param>> params;
  std::string inputs = "texts";
  std::string example;

  std::vector<std::string> param_keys() const;
};

/// Throws HostFailure unless it is what Needs.as_json gives.
Needs parse_needs(const nlohmann::json& json);

/// A Protocol that has said what it needs derives from this too.
struct DeclaredNeeds {
  Needs needs;
  /// Those that need not halt, although others must.
  std::vector<std::string> lasting_roles;
};

}  // namespace locus
