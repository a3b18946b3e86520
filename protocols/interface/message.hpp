#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace locus {

/// How many bits hold any value below `bound`.
constexpr unsigned bits_for(std::uint64_t bound) {
  return bound <= 1 ? 0 : static_cast<unsigned>(std::bit_width(bound - 1));
}

/// A string of bits, whose length is what gets measured, or else no message at all.
/// Up to 96 bits need no allocation; copies of a longer message share their bits.
class Message {
 public:
  /// No message. The first put() makes it one.
  Message() = default;
  /// A message of no bits.
  static Message signal() { return std::move(Message().put(0, 0)); }

  Message(const Message& other) : low_(other.low_), rest_(other.rest_) {
    if (is_long()) retain(low_);
  }
  Message(Message&& other) noexcept : low_(other.low_), rest_(std::exchange(other.rest_, 0)) {}
  Message& operator=(Message other) noexcept {
    if (is_long()) release(low_);
    low_ = other.low_;
    rest_ = std::exchange(other.rest_, 0);
    return *this;
  }
  ~Message() {
    if (is_long()) release(low_);
  }

  explicit operator bool() const { return rest_ != 0; }
  std::uint32_t bits() const { return rest_ == 0 ? 0 : size() - 1; }
  bool operator==(const Message& other) const;

  /// Appends the low `width` ≤ 64 bits of `value`.
  Message& put(std::uint64_t value, unsigned width) {
    const std::uint32_t used = bits();
    if (width < 64) value &= (std::uint64_t{1} << width) - 1;
    if (rest_ == 0) low_ = 0;
    if (used + width > inline_bits) return put_long(value, width);
    const __uint128_t shifted = static_cast<__uint128_t>(value) << used;
    low_ |= static_cast<std::uint64_t>(shifted);
    rest_ = rest_for(used + width) | high() | static_cast<std::uint64_t>(shifted >> 64U);
    return *this;
  }
  Message& put_flag(bool flag) { return put(flag ? 1 : 0, 1); }
  /// A value below a bound that both ends know, in bits_for(bound) bits.
  Message& put_below(std::uint64_t value, std::uint64_t bound) {
    return put(value, bits_for(bound));
  }
  /// Any value, in Elias's gamma code: 2⌊log₂(value + 1)⌋ + 1 bits.
  Message& put_number(std::uint64_t value);
  Message& put_real(double value) { return put(std::bit_cast<std::uint64_t>(value), 64); }
  /// The length by put_number, then the bytes.
  Message& put_text(std::string_view text);
  /// The length by put_number, then the bits. An absent message takes one bit.
  Message& put_message(const Message& inner);
  /// The bits alone.
  Message& append(const Message& tail);

  /// `width` ≤ 64 bits from `offset` on. Bits past the end read as zeros.
  std::uint64_t peek(std::uint32_t offset, unsigned width) const {
    if (offset >= bits()) return 0;
    const std::uint64_t word =
        is_long() ? peek_long(offset)
                  : static_cast<std::uint64_t>(((static_cast<__uint128_t>(high()) << 64U) | low_) >>
                                               offset);
    return width < 64 ? word & ((std::uint64_t{1} << width) - 1) : word;
  }

  /// The bits in order, as 0s and 1s.
  std::string to_string() const;

  /// For engines: a message of up to 62 bits as one word. That is a 1 and then the bits, or 0.
  std::uint64_t packed() const { return rest_ == 0 ? 0 : low_ | std::uint64_t{1} << (size() - 1); }
  static Message unpacked(std::uint64_t word) {
    const auto size = static_cast<unsigned>(std::bit_width(word));
    Message message;
    message.low_ = word ^ (std::uint64_t{1} << size >> 1U);
    message.rest_ = std::uint64_t{size} << 32U;
    return message;
  }

 private:
  static constexpr std::uint32_t inline_bits = 96;
  struct Storage;

  static std::uint64_t rest_for(std::uint32_t bits) { return (std::uint64_t{bits} + 1) << 32U; }
  std::uint32_t high() const { return static_cast<std::uint32_t>(rest_); }
  /// The length plus one; 0 when absent.
  std::uint32_t size() const { return static_cast<std::uint32_t>(rest_ >> 32U); }
  bool is_long() const { return size() > inline_bits + 1; }
  static Storage* storage_at(std::uintptr_t address) { return std::bit_cast<Storage*>(address); }
  Storage* storage() const { return storage_at(low_); }
  // These take the Storage's address, so that a message can stay in registers.
  static void retain(std::uint64_t address);
  static void release(std::uint64_t address);
  Message& put_long(std::uint64_t value, unsigned width);
  std::uint64_t peek_long(std::uint32_t offset) const;

  /// The first 64 bits, or the address of a long message's Storage.
  std::uint64_t low_ = 0;
  /// high() and size(), in one word: reading as one what was written as two stalls the processor.
  std::uint64_t rest_ = 0;
};

/// Takes the fields of a message in the order they were put. No garbled, short or absent message
/// can make it fail, exceed a stated bound, or return more than the message holds.
class MessageReader {
 public:
  explicit MessageReader(const Message& message) : message_(message) {}
  explicit MessageReader(Message&&) = delete;

  std::uint32_t bits_left() const { return message_.bits() - offset_; }

  std::uint64_t get(unsigned width) {
    const std::uint64_t value = message_.peek(offset_, width);
    offset_ += width < bits_left() ? width : bits_left();
    return value;
  }
  bool get_flag() { return get(1) != 0; }
  std::uint64_t get_below(std::uint64_t bound) {
    const std::uint64_t value = get(bits_for(bound));
    return value < bound ? value : value - bound;
  }
  std::uint64_t get_number();
  double get_real() { return std::bit_cast<double>(get(64)); }
  std::string get_text();
  Message get_message();
  /// The next `width` bits, or as many as are left, as a message.
  Message get_bits(std::uint64_t width);

 private:
  const Message& message_;
  std::uint32_t offset_ = 0;
};

}  // namespace locus
