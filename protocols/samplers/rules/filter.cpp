#include "locus/protocols/samplers/rules/filter.hpp"

namespace locus {
namespace {

double pair_probability(const Table& table, const Move& first, const Move& second) {
  const auto weight = [&](Value a, Value b) { return table.relative(table.pair_entry(a, b)); };
  double probability = first.active ? weight(first.proposal, second.value) : 1;
  if (second.active) probability *= weight(first.value, second.proposal);
  if (first.active && second.active) probability *= weight(first.proposal, second.proposal);
  return probability;
}

/// The allowed counts form a range, so only the subsets with the fewest and most ones matter.
bool count_passes(const Table& table, std::span<const Move> members) {
  std::int64_t ones = 0;
  std::int64_t active = 0;
  std::int64_t rising = 0;
  std::int64_t falling = 0;
  for (const Move& member : members) {
    ones += member.value;
    if (!member.active) continue;
    ++active;
    rising += member.proposal > member.value ? 1 : 0;
    falling += member.proposal < member.value ? 1 : 0;
  }
  if (active == 0) return true;
  const std::int64_t most = falling == active ? ones - 1 : ones + rising;
  const std::int64_t fewest = rising == active ? ones + 1 : ones - falling;
  return fewest >= table.fewest_ones() && most <= table.most_ones();
}

double dense_probability(const Table& table, std::span<const Move> members) {
  std::uint32_t active = 0;
  for (std::uint32_t position = 0; position < members.size(); ++position) {
    active |= members[position].active ? 1U << position : 0;
  }
  double probability = 1;
  for (std::uint32_t set = active; set != 0 && probability > 0; set = (set - 1) & active) {
    probability *= table.relative(table.entry_at([&](std::uint32_t position) {
      return ((set >> position) & 1U) != 0 ? members[position].proposal : members[position].value;
    }));
  }
  return probability;
}

}  // namespace

double pass_probability(const Table& table, std::span<const Move> members) {
  if (table.arity() == 2) return pair_probability(table, members[0], members[1]);
  if (table.kind() == Table::Kind::count) return count_passes(table, members) ? 1 : 0;
  return dense_probability(table, members);
}

}  // namespace locus
