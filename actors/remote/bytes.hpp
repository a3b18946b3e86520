#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace locus {

/// Packs numbers and texts for another machine. Small numbers take few bytes.
class ByteWriter {
 public:
  ByteWriter& put(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) bytes_ += static_cast<char>(number | 0x80U);
    bytes_ += static_cast<char>(number);
    return *this;
  }
  template <class Enum>
  ByteWriter& put_kind(Enum kind) {
    return put(static_cast<std::uint64_t>(kind));
  }
  ByteWriter& put_real(double number) { return put(std::bit_cast<std::uint64_t>(number)); }
  ByteWriter& put_text(std::string_view text) { return put(text.size()).append(text); }
  /// What another writer has packed.
  ByteWriter& append(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Unpacks in the order of packing. Throws a Refusal at bytes that do not fit.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }

  template <class Number = std::uint64_t>
  Number get(Number most = std::numeric_limits<Number>::max()) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    require(number <= static_cast<std::uint64_t>(most));
    return static_cast<Number>(number);
  }
  bool get_flag() { return get<unsigned>(1) != 0; }
  template <class Enum>
  Enum get_kind(Enum last) {
    return static_cast<Enum>(get(static_cast<unsigned>(last)));
  }
  double get_real() { return std::bit_cast<double>(get()); }
  /// The length of a list whose items take at least a byte each.
  std::size_t get_size() {
    const std::uint64_t size = get();
    require(size <= rest_.size());
    return size;
  }
  std::string get_text() {
    const std::size_t size = get_size();
    std::string text(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return text;
  }

  static void require(bool condition) {
    if (!condition) refuse();
  }

 private:
  [[noreturn]] static void refuse();

  std::string_view rest_;
};

}  // namespace locus
