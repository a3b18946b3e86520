#include "locus/harness/experiments/sweep/row_ids.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario.hpp"
#include "locus/harness/experiments/sweep/file_digests.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Stored ids depend on every byte of this.
class Fingerprint {
 public:
  Fingerprint& add(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U)
      sum_.process_byte(static_cast<unsigned char>(number | 0x80U));
    sum_.process_byte(static_cast<unsigned char>(number));
    return *this;
  }
  Fingerprint& add(std::string_view text) {
    add(text.size()).sum_.process_bytes(text.data(), text.size());
    return *this;
  }
  std::uint64_t value() const { return sum_.checksum(); }

 private:
  Checksum sum_;
};

void describe(Fingerprint& out, const Settings& settings, FileDigests& digests) {
  out.add(settings.entries().size())
      .add(settings.tables("link").size())
      .add(settings.tables("fault").size());
  for (const auto& [name, entry] : settings.entries()) {
    out.add(name).add(entry.values.size());
    for (const std::string& value : entry.values) {
      out.add(names_code(name, value) ? digests.of(value) : value);
    }
  }
  for (const TableKind& kind : table_kinds()) {
    for (const Settings& table : settings.tables(kind.name)) {
      // The first two kinds were counted above. A later one leaves no mark unless it occurs.
      if (kind.name != "link" && kind.name != "fault") out.add(kind.name);
      describe(out, table, digests);
    }
  }
}

}  // namespace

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

RowIds ids_of_row(const Sweep& sweep, std::size_t row, std::uint64_t seed, FileDigests& digests) {
  Settings settings = sweep.grid.settings(row, seed);
  rewrite_paths(settings, [&](const std::string& path) { return digests.of(path); });
  Fingerprint sum;
  describe(sum.add(sweep.experiment.command), settings, digests);
  RowIds ids{.current = {.version = 1, .seed = seed, .fingerprint = sum.value()},
             .first_version = sum.value()};
  for (const auto& [name, entry] : settings.entries()) {
    UserCode code{.name = entry.values[0], .monitor = &digests.monitor()};
    if (!names_code(name, code.name) || !code.runs_in_child()) continue;
    code.timeout =
        std::max(code.timeout, Settings(settings).duration("timeout").value_or(code.timeout));
    sum.add(name);
    for (const std::string& digest : digests.of_sources(code)) sum.add(digest);
    ids.current = {.version = 2, .seed = seed, .fingerprint = sum.value()};
  }
  return ids;
}

std::vector<RowIds> ids_of_rows(const Sweep& sweep, std::uint64_t seed, FileDigests& digests) {
  std::vector<RowIds> all;
  std::unordered_map<std::uint64_t, std::size_t> row_of;
  for (std::size_t row = 0; row < sweep.grid.size(); ++row) {
    digests.monitor().check();
    all.push_back(ids_of_row(sweep, row, seed, digests));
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
