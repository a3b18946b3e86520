#pragma once

#include <bit>
#include <cereal/cereal.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <concepts>
#include <limits>

#include "locus/actors/remote/bytes.hpp"
#include "locus/actors/remote/fields.hpp"
#include "locus/models/base/error.hpp"

// Archives for cereal. Its own binary ones would allocate whatever length a message claims, and
// would take any number for an enum. A plain struct travels whole, unless it has a `serialize` or a
// `save` of its own.

namespace locus {

class Packer;

template <class T>
concept TravelsWhole = std::is_aggregate_v<T> && !requires(Packer& out, T& value) {
  serialize(out, value);
} && !requires(Packer& out, const T& value) { save(out, value); };

class Packer : public cereal::OutputArchive<Packer, cereal::AllowEmptyClassElision>,
               public ByteWriter {
 public:
  Packer() : OutputArchive(this) {}

  /// Integers and enums, of which packets are made, skip cereal's layers of calls.
  template <class... Values>
  [[gnu::always_inline]] void operator()(const Values&... values) {
    (write(values), ...);
  }

 private:
  template <class T>
  [[gnu::always_inline]] void write(const T& value) {
    if constexpr (std::integral<T> || std::is_enum_v<T>) {
      put(static_cast<std::uint64_t>(value));
    } else if constexpr (TravelsWhole<T>) {
      with_fields(value, *this);
    } else {
      OutputArchive::operator()(value);
    }
  }
};

/// Unpacks in the order of packing. Throws a Refusal at bytes that do not fit.
class Unpacker : public cereal::InputArchive<Unpacker, cereal::AllowEmptyClassElision> {
 public:
  explicit Unpacker(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

  bool empty() const { return rest_.empty(); }

  template <class... Values>
  [[gnu::always_inline]] void operator()(Values&&... values) {
    (read(values), ...);
  }
  template <class T>
  T get() {
    T value{};
    (*this)(value);
    return value;
  }

  /// What ByteWriter::put wrote.
  [[gnu::always_inline]] std::uint64_t number(std::uint64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    require(value <= most);
    return value;
  }
  /// The length of a list whose items take at least a byte each.
  std::size_t length() {
    const std::uint64_t size = number(rest_.size());
    require(size <= rest_.size());
    return size;
  }
  void copy(char* to, std::size_t size) {
    require(rest_.copy(to, size) == size);
    rest_.remove_prefix(size);
  }

  static void require(bool condition) {
    if (!condition) refuse();
  }

 private:
  template <class T>
  [[gnu::always_inline]] void read(T& value) {
    if constexpr (std::is_enum_v<T>) {
      // So an enum that travels needs a `last_value`.
      value = static_cast<T>(number(static_cast<std::uint64_t>(last_value(T{}))));
    } else if constexpr (std::integral<T>) {
      // Only in 64 bits may a number be negative.
      using Range = std::conditional_t<sizeof(T) == 8, std::uint64_t, T>;
      value = static_cast<T>(number(std::numeric_limits<Range>::max()));
    } else if constexpr (TravelsWhole<T>) {
      with_fields(value, *this);
    } else {
      InputArchive::operator()(value);
    }
  }
  [[noreturn, gnu::noinline]] static void refuse() {
    throw Refusal("a message between a worker and its client is malformed");
  }

  std::string_view rest_;
};

template <class... Values>
std::string pack(const Values&... values) {
  Packer out;
  out(values...);
  return out.take();
}

template <std::same_as<double> Real>
void save(Packer& out, const Real& number) {
  out(std::bit_cast<std::uint64_t>(number));
}
template <std::same_as<double> Real>
void load(Unpacker& in, Real& number) {
  number = std::bit_cast<double>(in.get<std::uint64_t>());
}

template <class Size>
void save(Packer& out, const cereal::SizeTag<Size>& tag) {
  out.put(tag.size);
}
template <class Size>
void load(Unpacker& in, cereal::SizeTag<Size>& tag) {
  tag.size = in.length();
}

template <class Pointer>
concept TextPointer =
    std::same_as<std::remove_cv_t<std::remove_pointer_t<std::decay_t<Pointer>>>, char>;

template <TextPointer Pointer>
void save(Packer& out, const cereal::BinaryData<Pointer>& text) {
  out.append({static_cast<const char*>(text.data), text.size});
}
template <TextPointer Pointer>
void load(Unpacker& in, cereal::BinaryData<Pointer>& text) {
  in.copy(static_cast<char*>(text.data), text.size);
}

template <class Archive, class T>
  requires std::same_as<Archive, Packer> || std::same_as<Archive, Unpacker>
void serialize(Archive& archive, cereal::NameValuePair<T>& named) {
  archive(named.value);
}

}  // namespace locus

CEREAL_SETUP_ARCHIVE_TRAITS(locus::Unpacker, locus::Packer)
