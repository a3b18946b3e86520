#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstddef>
#include <type_traits>

namespace locus {

struct AnyField {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class Struct, class... Fields>
consteval std::size_t field_count() {
  if constexpr (requires { Struct{Fields{}..., AnyField{}}; }) {
    return field_count<Struct, Fields..., AnyField>();
  }
  return sizeof...(Fields);
}

/// Calls `use` once, with all the fields of a plain struct. So a new field cannot be forgotten.
template <class Struct, class Use>
void with_fields(Struct& whole, Use&& use) {
  constexpr std::size_t count = field_count<std::remove_const_t<Struct>>();
  static_assert(count > 0 && count < 32);
#define LOCUS_BIND_FIELDS(z, n, unused)             \
  if constexpr (count == (n)) {                     \
    auto& [BOOST_PP_ENUM_PARAMS(n, field)] = whole; \
    use(BOOST_PP_ENUM_PARAMS(n, field));            \
  }
  BOOST_PP_REPEAT_FROM_TO(1, 32, LOCUS_BIND_FIELDS, )
#undef LOCUS_BIND_FIELDS
}

}  // namespace locus
