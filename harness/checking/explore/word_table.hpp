#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace locus::exploring {

using Word = std::uint32_t;
using Words = std::span<const Word>;

constexpr Word no_word = ~Word{0};

/// Numbers distinct lists of words, from 0 in the order in which they come. The lists never move.
/// Many threads may read it while none adds.
class WordTable {
 public:
  /// The list's number, or `no_word`.
  Word find(Words list) const;
  /// The list's number, which is the former size() if it is new.
  Word add(Words list);

  Words operator[](Word number) const { return {lists_[number] + 1, lists_[number][0]}; }
  Word size() const { return static_cast<Word>(lists_.size()); }
  /// With what it needs for a moment when it next grows.
  std::uint64_t bytes() const;

 private:
  /// The list's slot, or the empty one where it belongs.
  std::size_t place_of(Words list, Word hash) const;
  const Word* store(Words list);
  void grow();

  /// The hash, and below it the number plus one; or 0.
  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(16);
  /// Each starts with its length.
  std::vector<const Word*> lists_;
  std::vector<std::vector<Word>> blocks_;
  std::uint64_t block_words_ = 0;
};

}  // namespace locus::exploring
