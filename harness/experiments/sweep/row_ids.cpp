#include "locus/harness/experiments/sweep/row_ids.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "locus/harness/experiments/sweep/file_digests.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

std::string RowId::text() const {
  return fmt::format("v{}-{}-{:016x}", version, seed, fingerprint);
}

std::optional<RowId> parse_row_id(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '-');
  const auto version = text.starts_with('v') ? to_count(parts[0].substr(1)) : std::nullopt;
  if (!version || parts.size() < 2) return std::nullopt;
  RowId id{.version = *version, .seed = to_count(parts[1]).value_or(0)};
  if (id.version > RowId::current_version) return id;
  std::from_chars(parts.back().begin(), parts.back().end(), id.fingerprint, 16);
  return id.text() == text ? std::optional(id) : std::nullopt;
}

std::vector<RowIds> ids_of_rows(const Sweep& sweep, std::uint64_t seed, FileDigests& digests) {
  std::vector<RowIds> all;
  std::unordered_map<std::uint64_t, std::size_t> row_of;
  for (std::size_t row = 0; row < sweep.grid.size(); ++row) {
    digests.monitor().check();
    all.push_back(sweep.ids_of_row(row, seed, digests));
    const auto [earlier, is_new] = row_of.emplace(all.back().current.fingerprint, row);
    if (!is_new) {
      throw InputError(
          "rows {} and {} would be the same run; a list or a case repeats a value, where "
          "`repetitions` would vary the seed",
          earlier->second + 1, row + 1);
    }
  }
  return all;
}

}  // namespace locus
