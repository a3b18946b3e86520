#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "locus/protocols/interface/message.hpp"

/// The pieces of the code of bits in which a child's messages travel.
namespace locus::payload_code {

/// What follows the prefix 11. From `tuple` on, the JSON is an object with one key, the tag.
enum Kind : std::uint8_t {
  null,
  negative,
  real,
  text,
  list,
  object,
  tuple,
  set,
  frozen_set,
  dictionary,
  big_integer,
  bytes,
  /// A named tuple or a dataclass: the name of its class, and then its fields.
  record,
  /// Of an enum: the name of its class, and its own.
  enum_member,
};
constexpr unsigned kind_bits = 4;

inline Message& put_kind(Message& message, unsigned kind) {
  return message.put(3U | (kind << 2U), 2 + kind_bits);
}

inline void put_boolean(Message& message, bool value) {
  message.put(value ? 5 : 1, 3);
}

/// Elias's delta code: the width, then the bits below the leading 1.
inline void put_natural(Message& message, std::uint64_t number) {
  const auto width = static_cast<unsigned>(std::bit_width(number));
  message.put_number(width).put(number, std::max(width, 1U) - 1);
}

inline std::uint64_t get_natural(MessageReader& reader) {
  const auto width = static_cast<unsigned>(std::min<std::uint64_t>(reader.get_number(), 64));
  return width == 0 ? 0 : (std::uint64_t{1} << (width - 1)) | reader.get(width - 1);
}

/// How many items or digits follow. However garbled, it is no more than the bits that are left.
inline std::uint64_t get_count(MessageReader& reader) {
  const std::uint64_t count = reader.get_number();
  return std::min<std::uint64_t>(count, reader.bits_left());
}

}  // namespace locus::payload_code
