#include "locus/harness/checking/explore/word_table.hpp"

#include <algorithm>
#include <utility>

namespace locus::exploring {
namespace {

Word hash_of(Words list) {
  std::uint64_t hash = list.size();
  for (const Word *word = list.data(), *end = word + list.size(); word != end; ++word) {
    hash = (hash ^ *word) * 0x9e3779b97f4a7c15ULL;
    hash ^= hash >> 29U;
  }
  return static_cast<Word>(hash * 0xbf58476d1ce4e5b9ULL >> 32U);
}

}  // namespace

std::size_t WordTable::place_of(Words list, Word hash) const {
  const std::uint64_t* slots = slots_.data();
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = hash & mask;
  for (; slots[place] != 0; place = (place + 1) & mask) {
    if (slots[place] >> 32U != hash) continue;
    const Word* other = lists_[static_cast<Word>(slots[place]) - 1];
    if (std::ranges::equal(Words(other + 1, other[0]), list)) break;
  }
  return place;
}

Word WordTable::find(Words list) const {
  return static_cast<Word>(slots_[place_of(list, hash_of(list))]) - 1;
}

Word WordTable::add(Words list) {
  const Word hash = hash_of(list);
  std::uint64_t& slot = slots_[place_of(list, hash)];
  if (slot != 0) return static_cast<Word>(slot) - 1;
  lists_.push_back(store(list));
  slot = std::uint64_t{hash} << 32U | lists_.size();
  if (lists_.size() * 3 > slots_.size() * 2) grow();
  return size() - 1;
}

const Word* WordTable::store(Words list) {
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() <= list.size()) {
    const std::size_t usual = std::clamp<std::uint64_t>(block_words_ / 4, 256, 1U << 18U);
    blocks_.emplace_back().reserve(std::max(usual, list.size() + 1));
    block_words_ += blocks_.back().capacity();
  }
  std::vector<Word>& block = blocks_.back();
  block.push_back(static_cast<Word>(list.size()));
  const Word* stored = &block.back();
  block.insert(block.end(), list.data(), list.data() + list.size());
  return stored;
}

void WordTable::grow() {
  const auto old = std::exchange(slots_, std::vector<std::uint64_t>(slots_.size() * 2));
  const std::size_t mask = slots_.size() - 1;
  for (const std::uint64_t slot : old) {
    if (slot == 0) continue;
    std::size_t place = (slot >> 32U) & mask;
    while (slots_[place] != 0) place = (place + 1) & mask;
    slots_[place] = slot;
  }
}

std::uint64_t WordTable::bytes() const {
  return block_words_ * sizeof(Word) + 3 * slots_.size() * sizeof(std::uint64_t) +
         lists_.capacity() * sizeof(const Word*);
}

}  // namespace locus::exploring
