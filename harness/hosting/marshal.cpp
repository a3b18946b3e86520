#include "locus/harness/hosting/marshal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "locus/harness/hosting/host.hpp"

namespace locus::marshal {

Writer& Writer::integer(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  if (value == static_cast<std::int32_t>(value)) return open(Tag::integer, bits);
  return long_integer(value < 0 ? -bits : bits, value < 0);
}

Writer& Writer::long_integer(std::uint64_t magnitude, bool is_negative) {
  std::array<Digit, 5> parts{};
  for (Digit& part : parts) {
    part = static_cast<Digit>(magnitude % (1U << digit_bits));
    magnitude >>= digit_bits;
  }
  return digits(parts, is_negative);
}

Writer& Writer::digits(std::span<const Digit> lowest_first, bool is_negative) {
  std::size_t count = lowest_first.size();
  while (count > 0 && lowest_first[count - 1] == 0) --count;
  open(Tag::long_integer, is_negative ? -count : count);
  for (const Digit digit : lowest_first.first(count)) raw(digit);
  return *this;
}

Writer& Writer::number(double value) {
  const bool is_whole = std::abs(value) < 1e16 && value == std::floor(value);
  return is_whole ? integer(static_cast<std::int64_t>(value)) : real(value);
}

Writer& Writer::string(std::string_view content, Tag which) {
  open(which, content.size());
  std::ranges::copy(content, extend(content.size()));
  return *this;
}

std::uint64_t LongInteger::digit(std::size_t place) const {
  Digit value = 0;
  if (place < content.size() / sizeof value) {
    std::memcpy(&value, &content[place * sizeof value], sizeof value);
  }
  return value;
}

std::size_t LongInteger::bit_width() const {
  if (content.empty()) return 0;
  const std::size_t last = content.size() / sizeof(Digit) - 1;
  return last * digit_bits + static_cast<std::size_t>(std::bit_width(digit(last)));
}

std::optional<std::uint64_t> LongInteger::magnitude() const {
  if (bit_width() > 64) return std::nullopt;
  std::uint64_t value = 0;
  for (std::size_t place = content.size() / sizeof(Digit); place-- > 0;) {
    value = value << digit_bits | digit(place);
  }
  return value;
}

bool Reader::skip(Tag which) {
  if (!rest_.starts_with(static_cast<char>(which))) return false;
  rest_.remove_prefix(1);
  return true;
}

LongInteger Reader::long_integer() {
  const std::int64_t signed_count = integer();
  return {signed_count < 0, take(static_cast<std::size_t>(std::abs(signed_count)) * sizeof(Digit))};
}

std::string_view Reader::text() {
  const std::string_view content = bytes();
  // Python lets a string hold half of a UTF-16 pair, and writes it as if that were a character.
  for (std::size_t i = 1; i < content.size(); ++i) {
    if (content[i - 1] == '\xed' && static_cast<unsigned char>(content[i]) >= 0xa0) {
      throw HostFailure("a string holds a surrogate (\\ud800 to \\udfff), which is no character");
    }
  }
  return content;
}

std::uint64_t Reader::natural() {
  if (skip(Tag::integer)) return count();
  expect(Tag::long_integer);
  const std::optional<std::uint64_t> value = long_integer().magnitude();
  if (!value) refuse();
  return *value;
}

void Reader::refuse() {
  throw HostFailure("Python's answer is garbled");
}

}  // namespace locus::marshal
