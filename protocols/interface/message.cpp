#include "locus/protocols/interface/message.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <vector>

namespace locus {

struct Message::Storage {
  std::vector<std::uint64_t> words;
  std::atomic<std::uint32_t> owners = 1;
};

void Message::retain(std::uint64_t address) {
  storage_at(address)->owners.fetch_add(1, std::memory_order_relaxed);
}

void Message::release(std::uint64_t address) {
  auto* storage = storage_at(address);
  if (storage->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete storage;
}

Message& Message::put_long(std::uint64_t value, unsigned width) {
  const std::uint32_t used = bits();
  if (used >= 1U << 31U) throw std::length_error("a message is longer than the limit of 2^31 bits");
  if (!is_long()) {
    low_ = std::bit_cast<std::uintptr_t>(new Storage{{low_, high()}});
  } else if (storage()->owners.load(std::memory_order_acquire) > 1) {
    auto* own = new Storage{storage()->words};
    release(low_);
    low_ = std::bit_cast<std::uintptr_t>(own);
  }
  rest_ = rest_for(used + width);
  // One spare word lets writes and reads straddle two words without a test.
  std::vector<std::uint64_t>& words = storage()->words;
  words.resize(bits() / 64 + 2);
  const __uint128_t shifted = static_cast<__uint128_t>(value) << (used % 64);
  words[used / 64] |= static_cast<std::uint64_t>(shifted);
  words[used / 64 + 1] |= static_cast<std::uint64_t>(shifted >> 64U);
  return *this;
}

std::uint64_t Message::peek_long(std::uint32_t offset) const {
  const std::uint64_t* words = &storage()->words[offset / 64];
  return static_cast<std::uint64_t>(((static_cast<__uint128_t>(words[1]) << 64U) | words[0]) >>
                                    (offset % 64));
}

bool Message::operator==(const Message& other) const {
  if (size() != other.size()) return false;
  for (std::uint32_t offset = 0; offset < bits(); offset += 64) {
    if (peek(offset, 64) != other.peek(offset, 64)) return false;
  }
  return true;
}

Message& Message::put_number(std::uint64_t value) {
  // The largest value wraps to 0 here, and its 64 low bits are indeed zeros.
  const std::uint64_t successor = value + 1;
  const unsigned width = successor == 0 ? 64 : static_cast<unsigned>(std::bit_width(successor)) - 1;
  return put(~std::uint64_t{0}, width).put(0, 1).put(successor, width);
}

Message& Message::put_text(std::string_view text) {
  put_number(text.size());
  for (const char letter : text) put(static_cast<unsigned char>(letter), 8);
  return *this;
}

Message& Message::put_message(const Message& inner) {
  return put_number(inner.size()).append(inner);
}

Message& Message::append(const Message& tail) {
  const std::uint32_t length = tail.bits();
  put(0, 0);
  for (std::uint32_t offset = 0; offset < length; offset += 64) {
    put(tail.peek(offset, 64), std::min(64U, length - offset));
  }
  return *this;
}

std::string Message::to_string() const {
  std::string text(bits(), '0');
  for (std::uint32_t offset = 0; offset < bits(); ++offset) {
    if (peek(offset, 1) != 0) text[offset] = '1';
  }
  return text;
}

std::uint64_t MessageReader::get_number() {
  const auto width = static_cast<unsigned>(std::countr_one(message_.peek(offset_, 64)));
  get(width);
  get(1);
  return (width < 64 ? std::uint64_t{1} << width : 0) + get(width) - 1;
}

std::string MessageReader::get_text() {
  const std::uint64_t length = get_number();
  std::string text(std::min<std::uint64_t>(length, bits_left() / 8), '\0');
  for (char& letter : text) letter = static_cast<char>(get(8));
  return text;
}

Message MessageReader::get_message() {
  const std::uint64_t size = get_number();
  return size == 0 ? Message() : get_bits(size - 1);
}

Message MessageReader::get_bits(std::uint64_t width) {
  Message part = Message::signal();
  for (width = std::min<std::uint64_t>(width, bits_left()); width > 0;) {
    const auto piece = static_cast<unsigned>(std::min<std::uint64_t>(width, 64));
    part.put(get(piece), piece);
    width -= piece;
  }
  return part;
}

}  // namespace locus
