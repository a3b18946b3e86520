#include "locus/harness/experiments/sweep/file_digests.hpp"

#include <algorithm>
#include <fstream>

#include "locus/harness/hosting/code_files.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

InputError changed_under_sweep(const std::string& path) {
  return InputError("{} changed while the sweep ran; put it back to go on, or give another --out",
                    printable(path));
}

const std::string& FileDigests::of(const std::string& path) {
  std::error_code absent;
  const std::filesystem::file_time_type written = std::filesystem::last_write_time(path, absent);
  const auto found = known_.find(path);
  if (found == known_.end()) return (known_[path] = {written, compute(path)}).text;
  Digest& digest = found->second;
  if (digest.written != written && compute(path) != digest.text) {
    throw changed_under_sweep(path);
  }
  digest.written = written;
  return digest.text;
}

std::vector<std::string> FileDigests::of_sources(const UserCode& code) {
  const auto [entry, is_new] = sources_.try_emplace(code.name);
  if (is_new) {
    try {
      entry->second = source_files(code, true);
    } catch (const Refusal&) {
      // The rows of this code will fail likewise, and the others can still run.
      sources_failure_ = std::current_exception();
      entry->second = files_named_by(code);
    }
    for (const std::string& path : entry->second)
      all_sources_.insert(std::filesystem::absolute(path).lexically_normal());
  }
  std::vector<std::string> digests;
  digests.reserve(entry->second.size());
  for (const std::string& path : entry->second) digests.push_back(of(path));
  std::ranges::sort(digests);
  return digests;
}

void FileDigests::require_all_sources() const {
  if (sources_failure_) std::rethrow_exception(sources_failure_);
}

std::string FileDigests::compute(const std::string& path) const {
  std::error_code absent;
  const auto status = std::filesystem::status(path, absent);
  if (path == "-" || std::filesystem::is_other(status)) {
    throw InputError("{} can be read only once, and a sweep reads its input for every row",
                     path == "-" ? "standard input" : printable(path));
  }
  if (!std::filesystem::is_regular_file(status)) return path;
  Checksum sum;
  std::ifstream file(path, std::ios::binary);
  std::string buffer(65536, '\0');
  while (file.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
    monitor_.check();
    sum.process_bytes(buffer.data(), file.gcount());
  }
  // Two files may hold the same, and still be two rows.
  return fmt::format("{} {:016x}", std::filesystem::path(path).filename().string(), sum.checksum());
}

}  // namespace locus
