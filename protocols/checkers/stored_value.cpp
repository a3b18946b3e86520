#include "locus/protocols/checkers/stored_value.hpp"

#include <algorithm>

namespace locus {

std::int64_t TextNumbers::operator()(std::string text) {
  const auto [place, is_new] = numbers_.try_emplace(std::move(text), texts_.size());
  if (is_new) texts_.push_back(&place->first);
  return place->second;
}

void StoredValue::add(const Use& use) {
  const auto note = [&](auto& authors, const auto& what) {
    if (const auto [place, is_new] = authors.try_emplace(what, uses_.size()); !is_new)
      place->second = several;
  };
  if (use.kind != Kind::read && use.kind != Kind::mismatch) {
    const bool is_text = values_[use.written].starts_with('"') || use.written == null_;
    holds_only_texts_ &= is_text;
    if (use.kind != Kind::append) note(writers_, use.written);
    if (is_text)
      note(use.kind == Kind::append ? appenders_ : text_writers_, letters_of(use.written));
    if (is_text) lengths_.insert(letters_of(use.written).size());
  }
  uses_.push_back(use);
}

bool StoredValue::is_blind(std::size_t id) const {
  return uses_[id].kind == Kind::write || (uses_[id].kind == Kind::append && holds_only_texts_);
}

std::span<const std::size_t> StoredValue::lineage_of(std::int64_t value) {
  const auto [known, is_new] = lineages_.try_emplace(value);
  std::vector<std::size_t>& lineage = known->second;
  if (!is_new) return lineage;
  if (appenders_.empty() || !values_[value].starts_with('"')) {
    const auto writer = writers_.find(value);
    lineage = {writer == writers_.end() ? histories::TimedOperation::phantom : writer->second};
  } else if (!appenders_.contains("")) {
    lineage = trace_text(letters_of(value));
  }
  if (std::ranges::count(lineage, several) > 0) lineage.clear();
  return lineage;
}

/// Cuts it into a text that was written, and texts that were appended.
std::vector<std::size_t> StoredValue::trace_text(std::string_view text) const {
  struct Piece {
    std::size_t start;
    std::size_t author;
  };
  // By length, the last piece of each beginning of the text that can come about.
  std::map<std::size_t, Piece> pieces;
  const auto go_on = [&](std::size_t start, const auto& authors) {
    for (const std::size_t length : lengths_) {
      if (start + length > text.size()) break;
      const auto author = authors.find(text.substr(start, length));
      if (author == authors.end()) continue;
      const auto [piece, is_new] = pieces.try_emplace(start + length, Piece{start, author->second});
      if (!is_new) piece->second.author = several;
    }
  };
  constexpr std::size_t written = ~std::size_t{0};
  go_on(0, text_writers_);
  for (auto& [end, piece] : pieces) piece.start = written;
  // This goes on over those that it adds.
  for (const auto& [end, piece] : pieces) go_on(end, appenders_);
  if (!pieces.contains(text.size())) return {histories::TimedOperation::phantom};
  std::vector<std::size_t> lineage;
  for (std::size_t end = text.size(); end != written; end = pieces.at(end).start)
    lineage.push_back(pieces.at(end).author);
  std::ranges::reverse(lineage);
  return lineage;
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
