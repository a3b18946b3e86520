#include "locus/models/readers/input_source.hpp"

#include <filesystem>
#include <utility>

#include "locus/models/base/error.hpp"

namespace locus {

InputSource InputSource::recording() {
  InputSource source;
  source.recorded_ = std::make_shared<FileContents>();
  return source;
}

InputSource InputSource::only(FileContents files) {
  InputSource source;
  source.supplied_ = std::make_shared<const FileContents>(std::move(files));
  return source;
}

std::string InputSource::read(const std::string& path, const Monitor& monitor) const {
  if (recorded_) return (*recorded_)[path] = read_text(path, monitor);
  if (!supplied_) return read_text(path, monitor);
  if (exists(path)) return supplied_->at(path);
  throw InputError("cannot read {}: no such file was sent to the worker", source_name(path));
}

bool InputSource::exists(const std::string& path) const {
  std::error_code unreadable;
  return supplied_ ? supplied_->contains(path) : std::filesystem::exists(path, unreadable);
}

FileContents InputSource::take_recording() {
  return recorded_ ? std::move(*std::exchange(recorded_, nullptr)) : FileContents();
}

}  // namespace locus
