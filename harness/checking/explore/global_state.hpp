#pragma once

#include "locus/harness/checking/explore/word_table.hpp"

namespace locus::exploring {

/// A vertex's entry in a global state: the number of its VertexState, and below that what has
/// befallen it.
namespace entry {

/// It counts towards `--max-faulty`.
constexpr Word faulty = 1;
constexpr Word stopped = 2;
constexpr Word byzantine = 4;
/// It has crashed and will be back. Beside `stopped`, it had not halted, so a run waits for it.
constexpr Word down = 8;
/// It has left the network.
constexpr Word absent = 16;
/// Added for each time that it has crashed, forgotten, left or been corrupted.
constexpr Word strike = 32;
constexpr Word most_strikes = 7;
constexpr Word flags = 255;
constexpr Word most_states = Word{1} << 24U;

constexpr Word of(Word state, Word entry) {
  return state << 8U | (entry & flags);
}
constexpr Word state(Word entry) {
  return entry >> 8U;
}
constexpr Word strikes(Word entry) {
  return (entry & flags) / strike;
}

}  // namespace entry

/// Under churn there is one of these for each time that an edge may go, the greatest first.
namespace gap {

constexpr Word unused = 0;
/// The edge has come back.
constexpr Word spent = 1;

/// The edge is gone whose lower arc this is.
constexpr Word of(Word arc) {
  return arc + 2;
}
constexpr Word arc(Word gap) {
  return gap - 2;
}

}  // namespace gap

/// A letter's word in a state: its number, and below that three flags.
namespace parcel {

constexpr Word copy = 1;
/// It need never arrive. That spares a move to drop it, and the states after that move.
constexpr Word losable = 2;
/// A lie that a traitor may yet send, whatever its protocol does.
constexpr Word extra = 4;

constexpr Word of(Word letter, Word flags) {
  return letter << 3U | flags;
}
constexpr Word letter(Word parcel) {
  return parcel >> 3U;
}

}  // namespace parcel

/// The places in a global state. The gaps follow the entries, and in the event style the letters on
/// their way follow those.
namespace field {

constexpr std::size_t which_case = 0;
/// What the checker remembers, as the Judge numbers it.
constexpr std::size_t memory = 1;
/// The next round, or in the event style 0.
constexpr std::size_t round = 2;
constexpr std::size_t entries = 3;

}  // namespace field
}  // namespace locus::exploring
