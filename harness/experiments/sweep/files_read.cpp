#include "locus/harness/experiments/sweep/files_read.hpp"

#include <filesystem>
#include <set>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr std::string_view missing_file = "missing";
constexpr std::string_view no_file = "none";
constexpr std::size_t checksum_digits = 16;

std::string checksum_of(const std::string& path, FileDigests& digests) {
  const std::string full = std::filesystem::absolute(path).lexically_normal();
  const std::string& digest = digests.of(full);
  return digest == full ? std::string(missing_file)
                        : digest.substr(digest.size() - checksum_digits);
}

}  // namespace

FilesRead::FilesRead(std::string_view cell) {
  if (cell == no_file) return;
  for (const std::string_view part : split(cell, ';')) {
    const std::size_t sign = part.rfind('=');
    const std::string_view sum = trim(part.substr(sign + 1));
    if (sign != std::string::npos && (sum == missing_file || sum.size() == checksum_digits)) {
      checksums.emplace(trim(part.substr(0, sign)), lower_case(sum));
    } else {
      is_incomplete = true;
    }
  }
}

FilesRead::FilesRead(const Measurement& measurement, FileDigests& digests)
    : is_incomplete(measurement.may_have_read_more) {
  // A cell of a spreadsheet holds 32,767 characters.
  constexpr std::size_t most_characters = 30'000;
  const std::string here = std::filesystem::current_path() / "";
  std::size_t characters = 0;
  for (const std::string& file : measurement.files_read) {
    if (digests.is_source(file)) continue;
    std::string name = file.substr(file.starts_with(here) ? here.size() : 0);
    // A spreadsheet must not take it for a formula.
    if (name.find_first_of("=+-@ ") == 0) name.insert(0, "./");
    const std::string sum = checksum_of(file, digests);
    characters += name.size() + sum.size() + 3;
    if (characters > most_characters || name.find(';') != std::string::npos ||
        name != trim(printable(name))) {
      is_incomplete = true;
    } else {
      checksums[name] = sum;
    }
  }
}

std::string FilesRead::cell() const {
  std::vector<std::string> parts;
  parts.reserve(checksums.size() + 1);
  for (const auto& [path, sum] : checksums) parts.push_back(fmt::format("{}={}", path, sum));
  if (is_incomplete) parts.emplace_back("?");
  return parts.empty() ? std::string(no_file) : join(parts, "; ");
}

bool FilesRead::check(FileDigests& digests, const std::string& place) const {
  bool are_all_there = true;
  for (const auto& [path, sum] : checksums) {
    const std::string now = checksum_of(path, digests);
    if (now == sum) continue;
    if (now != missing_file) {
      throw InputError(
          "{}: {} has changed since this row was run; put it back, or give another --out", place,
          printable(path));
    }
    are_all_there = false;
  }
  return are_all_there;
}

bool FilesRead::is_like(const FilesRead& other) const {
  const auto without_folders = [](const FilesRead& files) {
    std::set<std::pair<std::string, std::string>> all;
    for (const auto& [path, sum] : files.checksums)
      all.emplace(std::filesystem::path(path).filename(), sum);
    return all;
  };
  return without_folders(*this) == without_folders(other);
}

}  // namespace locus
