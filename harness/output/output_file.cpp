#include "locus/harness/output/output_file.hpp"

#include <unistd.h>

#include <atomic>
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

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status existing = fs::status(path_, ignored);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    stream_ = std::fopen(path_.c_str(), "we");
  } else if (!fs::exists(existing) || access(path_.c_str(), W_OK) == 0) {
    // Through a symbolic link, replace the file and not the link.
    static std::atomic<unsigned> drafts = 0;
    target_ = fs::exists(existing) ? fs::canonical(path_).string() : path_;
    draft_ = fs::path(target_).replace_filename(fmt::format(".locus-{}-{}", getpid(), drafts++));
    stream_ = std::fopen(draft_.c_str(), "wxe");
  }
  if (stream_ == nullptr) throw InputError("{}", cannot_write(path_));
  if (fs::is_regular_file(existing)) fs::permissions(draft_, existing.permissions(), ignored);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    throw Refusal("{}", cannot_write(path_));
  }
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0 ||
      (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0)) {
    throw Refusal("{}", cannot_write(path_));
  }
  draft_.clear();
}

std::string extension_of(const std::string& path) {
  return lower_case(fs::path(path).extension().string());
}

std::string csv_field(std::string_view text) {
  const bool formula = trim(text).find_first_of("=+-@") == 0 && !to_number(text);
  if (!formula && text == trim(text) && text.find_first_of(",;\t\"\r\n") == std::string::npos) {
    return std::string(text);
  }
  std::string field = formula ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace locus
