#include "locus/models/readers/input_files.hpp"

#include <filesystem>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

thread_local FileScope* innermost = nullptr;

}  // namespace

FileScope::FileScope(Mode mode, FileContents& files)
    : mode_(mode), files_(&files), outer_(std::exchange(innermost, this)) {}

FileScope::~FileScope() {
  innermost = outer_;
}

FileContents FileScope::take_recording() {
  if (innermost == nullptr || innermost->mode_ != Mode::record || innermost->files_ == nullptr) {
    return {};
  }
  return std::move(*std::exchange(innermost->files_, nullptr));
}

const std::string* FileScope::supplied(const std::string& path) {
  if (innermost == nullptr || innermost->mode_ != Mode::supply) return nullptr;
  const auto found = innermost->files_->find(path);
  if (found != innermost->files_->end()) return &found->second;
  throw InputError("cannot read {}: no such file was sent to the worker", source_name(path));
}

void FileScope::note(const std::string& path, const std::string& text) {
  if (innermost != nullptr && innermost->files_ != nullptr) (*innermost->files_)[path] = text;
}

bool FileScope::exists(const std::string& path) {
  if (innermost != nullptr && innermost->mode_ == Mode::supply) {
    return innermost->files_->contains(path);
  }
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

}  // namespace locus
