#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "locus/models/base/text.hpp"

namespace locus::maelstrom {

/// Its objects are equal whatever the order of their keys.
using Body = nlohmann::json;

// The error codes that have a meaning here.
constexpr int not_supported = 10;
constexpr int malformed_request = 12;
constexpr int key_does_not_exist = 20;
constexpr int precondition_failed = 22;

/// Whether an error with this code promises that the request had no effect.
bool is_definite(std::int64_t code);

/// A line that is a well-formed message. Only clients and services need more of it than this.
struct Envelope {
  std::string src;
  std::string dest;
  std::string line;
  bool has_id = false;

  Body body() const;
};

/// Throws a CheckFailure that says what is wrong with the line, to follow the node's name.
Envelope open_envelope(std::string_view line);
Envelope make_envelope(const std::string& src, const std::string& dest, const Body& body);

/// Null if there is no such member.
const Body& member(const Body& object, std::string_view key);
/// Nothing unless it is a whole number, of at most 62 bits. To Maelstrom, 3.0 is none.
std::optional<std::int64_t> whole_number(const Body& value);

}  // namespace locus::maelstrom
