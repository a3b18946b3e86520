#include "locus/protocols/checkers/stored_value.hpp"

#include <algorithm>

namespace locus {

std::int64_t TextNumbers::operator()(std::string text) {
  const auto [place, is_new] = numbers_.try_emplace(std::move(text), texts_.size());
  if (is_new) texts_.push_back(&place->first);
  return place->second;
}

void StoredValue::add(const Use& use, bool is_answered) {
  uses_.push_back(use);
  has_appends_ |= use.kind == Kind::append;
  has_swaps_ |= use.kind == Kind::swap || use.kind == Kind::mismatch;
  if (use.kind == Kind::read && is_answered) read_values_.insert(use.expected);
}

bool StoredValue::is_never_seen(std::size_t id) const {
  const Use& use = uses_[id];
  if (use.kind == Kind::read) return true;
  if (has_swaps_ || read_values_.contains(use.written)) return false;
  return !has_appends_ || std::ranges::none_of(read_values_, [&](std::int64_t value) {
    return letters_of(value).find(letters_of(use.written)) != std::string_view::npos;
  });
}

std::optional<StoredValue::State> StoredValue::after(State state, std::size_t id,
                                                     bool /*minds_result*/) {
  const auto& [kind, expected, written] = uses_[id];
  if (kind == Kind::write) return written;
  if (kind != Kind::append) {
    if (holds(state, expected) == (kind == Kind::mismatch)) return std::nullopt;
    return kind == Kind::swap ? written : state;
  }
  if (state == null_) return written;
  if (state >= 0 && !values_[state].starts_with('"')) return std::nullopt;
  const auto [place, is_new] =
      states_of_appended_.try_emplace({state, written}, ~std::ssize(appended_));
  if (is_new) appended_.push_back(place->first);
  return place->second;
}

std::string_view StoredValue::letters_of(std::int64_t value) const {
  const std::string_view text = values_[value];
  return text.starts_with('"') ? text.substr(1, text.size() - 2) : std::string_view();
}

bool StoredValue::holds(State state, std::int64_t value) const {
  if (state >= 0) return state == value;
  if (!values_[value].starts_with('"')) return false;
  std::string_view rest = letters_of(value);
  for (; state < 0; state = appended_[~state].first) {
    const std::string_view end = letters_of(appended_[~state].second);
    if (!rest.ends_with(end)) return false;
    rest.remove_suffix(end.size());
  }
  return rest == letters_of(state);
}

}  // namespace locus
