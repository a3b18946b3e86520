#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

/// Version 2 of the format of Python's module `marshal`, which every Python 3 reads and writes in
/// native code. A value is a tag, and then its content with the low bytes first.
namespace locus::marshal {

static_assert(std::endian::native == std::endian::little);

enum class Tag : char {
  none = 'N',
  ellipsis = '.',
  yes = 'T',
  no = 'F',
  /// 32 bits.
  integer = 'i',
  /// The number of digits, negated if the integer is, and the digits from the lowest on.
  long_integer = 'l',
  real = 'g',
  // A count, and that many bytes or items.
  bytes = 's',
  text = 'u',
  tuple = '(',
  list = '[',
  set = '<',
  frozen_set = '>',
  /// Keys and values in turn, up to `end`.
  dict = '{',
  end = '0',
};

/// Each digit of a long integer takes two bytes.
constexpr unsigned digit_bits = 15;
using Digit = std::uint16_t;

class Writer {
 public:
  std::string_view written() const { return {buffer_.data(), size_}; }
  /// Keeps only the first bytes.
  void clear(std::size_t kept = 0) { size_ = kept; }

  Writer& tag(Tag which) { return raw(which); }
  /// Begins a container, whose items must follow.
  Writer& open(Tag which, std::size_t count) {
    return tag(which).raw(static_cast<std::uint32_t>(count));
  }
  /// Corrects the integer, or the count of the container, that began when written() had the size
  /// `start`.
  void recount(std::size_t start, std::uint32_t count) {
    std::memcpy(&buffer_[start + 1], &count, sizeof count);
  }

  Writer& natural(std::uint64_t value) {
    return value < 1U << 31U ? open(Tag::integer, value) : long_integer(value, false);
  }
  Writer& integer(std::int64_t value);
  Writer& digits(std::span<const Digit> lowest_first, bool is_negative);
  Writer& real(double value) { return tag(Tag::real).raw(value); }
  /// As Python would read it from JSON, where a whole number is an integer.
  Writer& number(double value);
  /// Text must be UTF-8.
  Writer& string(std::string_view content, Tag which = Tag::text);

 private:
  template <class Value>
  Writer& raw(Value value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
    return *this;
  }
  char* extend(std::size_t more) {
    if (size_ + more > buffer_.size()) buffer_.resize(2 * (size_ + more));
    size_ += more;
    return buffer_.data() + size_ - more;
  }
  Writer& long_integer(std::uint64_t magnitude, bool is_negative);

  std::vector<char> buffer_;
  std::size_t size_ = 0;
};

/// An integer of any size.
struct LongInteger {
  bool is_negative = false;
  /// Its digits, as they were written.
  std::string_view content;

  /// Bits past the last digit are zeros.
  std::uint64_t digit(std::size_t place) const;
  std::size_t bit_width() const;
  /// Nothing if that takes more than 64 bits.
  std::optional<std::uint64_t> magnitude() const;
};

/// Throws a HostFailure if the bytes end early, or do not hold what is asked for.
class Reader {
 public:
  explicit Reader(std::string_view content) : rest_(content) {}

  Tag tag() { return raw<Tag>(); }
  /// Takes the tag if it comes next.
  bool skip(Tag which);

  // What follows a tag.
  std::uint32_t count() { return raw<std::uint32_t>(); }
  std::int32_t integer() { return raw<std::int32_t>(); }
  LongInteger long_integer();
  double real() { return raw<double>(); }
  std::string_view bytes() { return take(count()); }
  std::string_view text();

  // These take the tag too.
  void expect(Tag which) {
    if (tag() != which) refuse();
  }
  std::uint64_t natural();

  [[noreturn]] static void refuse();

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) refuse();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  template <class Value>
  Value raw() {
    Value value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::string_view rest_;
};

}  // namespace locus::marshal
