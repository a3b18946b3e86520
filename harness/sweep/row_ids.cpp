#include "locus/harness/sweep/row_ids.hpp"

#include <boost/crc.hpp>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <unordered_map>

#include "locus/actors/remote/bytes.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// CRC-64/XZ.
using Checksum = boost::crc_optimal<64, 0x42f0e1eba9ea3693, ~0ULL, ~0ULL, true, true>;

/// Stands a file's contents in for its folder, so that a sweep can be moved but not its input
/// changed.
class FileDigests {
 public:
  explicit FileDigests(const Monitor& monitor) : monitor_(monitor) {}

  const std::string& of(const std::string& path) {
    const auto [entry, is_new] = known_.try_emplace(path, path);
    if (!is_new) return entry->second;
    std::error_code absent;
    const auto status = std::filesystem::status(path, absent);
    if (path == "-" || std::filesystem::is_other(status)) {
      throw InputError("{} can be read only once, and a sweep reads its input for every row",
                       path == "-" ? "standard input" : printable(path));
    }
    if (!std::filesystem::is_regular_file(status)) return entry->second;
    Checksum sum;
    std::ifstream file(path, std::ios::binary);
    std::string block(65536, '\0');
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
      monitor_.check();
      sum.process_bytes(block.data(), file.gcount());
    }
    // Two files may hold the same, and still be two rows.
    const std::string name = std::filesystem::path(path).filename();
    return entry->second = fmt::format("{} {:016x}", name, sum.checksum());
  }

 private:
  const Monitor& monitor_;
  std::map<std::string, std::string> known_;
};

void describe(ByteWriter& out, const Settings& settings, FileDigests& digests) {
  out.put(settings.entries().size()).put(settings.links.size()).put(settings.faults.size());
  for (const auto& [name, entry] : settings.entries()) {
    out.put_text(name).put(entry.values.size());
    for (const std::string& value : entry.values) {
      const bool is_code = (name == "protocol" || name == "check") && names_code(value);
      out.put_text(is_code ? digests.of(value) : value);
    }
  }
  for (const Settings& link : settings.links) describe(out, link, digests);
  for (const Settings& fault : settings.faults) describe(out, fault, digests);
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

std::vector<std::uint64_t> fingerprint_rows(const Sweep& sweep, std::uint64_t seed,
                                            const Monitor& monitor) {
  FileDigests digests(monitor);
  std::vector<std::uint64_t> fingerprints;
  std::unordered_map<std::uint64_t, std::size_t> row_of;
  for (std::size_t row = 0; row < sweep.grid.size(); ++row) {
    monitor.check();
    Settings settings = sweep.grid.settings(row, seed);
    rewrite_paths(settings, [&](const std::string& path) { return digests.of(path); });
    ByteWriter out;
    describe(out.put_text(sweep.experiment.command), settings, digests);
    const std::string bytes = out.take();
    Checksum sum;
    sum.process_bytes(bytes.data(), bytes.size());
    const auto [earlier, is_new] = row_of.emplace(fingerprints.emplace_back(sum.checksum()), row);
    if (!is_new) {
      throw InputError(
          "rows {} and {} would be the same run; a list or a case repeats a value, where "
          "`repetitions` would vary the seed",
          earlier->second + 1, row + 1);
    }
  }
  return fingerprints;
}

}  // namespace locus
