#include "locus/harness/output/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  return fmt::format("cannot write {}: {}", printable(path), cause);
}

bool is_descriptor(const fs::path& path) {
  return path.string().starts_with("/proc/") && path.parent_path().filename() == "fd";
}

/// The descriptor through which the caller expects `target` to be written, as after `>> log`.
std::optional<int> inherited_descriptor(const fs::path& target) {
  std::error_code ignored;
  if (target.parent_path() == fs::canonical("/proc/self/fd", ignored)) {
    return to_count(target.filename().string());
  }
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fs::equivalent(target, fmt::format("/proc/self/fd/{}", stream), ignored) &&
        (fcntl(stream, F_GETFL) & O_APPEND) != 0) {
      return stream;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string follow_links(const std::string& path) {
  std::error_code ignored;
  fs::path place = fs::absolute(path, ignored);
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    std::error_code absent;
    const fs::path folder = fs::canonical(place.parent_path(), absent);
    if (absent) break;
    place = folder / place.filename();
    if (is_descriptor(place) || !fs::is_symlink(place, ignored)) break;
    place = folder / fs::read_symlink(place, ignored);
  }
  return place;
}

OutputFile::OutputFile(std::string path, const std::string& objection)
    : path_(std::move(path)), target_(follow_links(path_)) {
  std::error_code ignored;
  const fs::file_status existing = fs::symlink_status(target_, ignored);
  if (const std::optional<int> descriptor = inherited_descriptor(target_)) {
    // Opening it anew would start at another place in the file than the summary does.
    const int copy = fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0) stream_ = fdopen(copy, "w");
    if (copy >= 0 && stream_ == nullptr) close(copy);
  } else if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    stream_ = std::fopen(target_.c_str(), "ae");
  } else if (!fs::exists(existing) || access(target_.c_str(), W_OK) == 0) {
    static std::atomic<unsigned> drafts = 0;
    draft_ = fs::path(target_).replace_filename(fmt::format(".locus-{}-{}", getpid(), drafts++));
    stream_ = std::fopen(draft_.c_str(), "wxe");
  }
  if (stream_ == nullptr) throw InputError("{}", cannot_write(path_));
  if (draft_.empty() || !fs::is_regular_file(existing)) return;
  fs::permissions(draft_, existing.permissions(), ignored);
  objection_ = objection;
  if (!objection_.empty()) protected_.open(target_, std::ios::binary);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!objection_.empty()) {
    std::string old(bytes.size(), '\0');
    if (!protected_.read(old.data(), std::ssize(old)) || old != bytes)
      throw InputError("{}", objection_);
  }
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    throw Refusal("{}", cannot_write(path_));
  }
}

void OutputFile::commit() {
  if (!objection_.empty() && protected_.peek() != EOF) throw InputError("{}", objection_);
  if (std::fclose(std::exchange(stream_, nullptr)) != 0 ||
      (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0)) {
    throw Refusal("{}", cannot_write(path_));
  }
  draft_.clear();
}

std::string make_private_folder() {
  std::error_code missing;
  std::string pattern = fs::temp_directory_path(missing) / "locus-XXXXXX";
  if (missing || mkdtemp(pattern.data()) == nullptr)
    throw Refusal("cannot make a temporary folder");
  return pattern + '/';
}

std::string extension_of(const std::string& path) {
  return lower_case(fs::path(path).extension().string());
}

namespace {

/// Or is one behind apostrophes, which then stay apart from the one that guards it.
bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return trim(text).find_first_of("=+-@") == 0 && !to_number(text);
}

}  // namespace

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell) ? cell.substr(1) : cell;
}

std::string csv_field(std::string_view text) {
  const bool formula = is_formula(text);
  const bool is_like_comment = text.find_first_of("#%") == 0 || text.starts_with("//");
  if (!formula && text == trim(text) && text.find_first_of(",;\t\"\r\n") == std::string::npos &&
      !is_like_comment) {
    return std::string(text);
  }
  std::string field = formula ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace locus
