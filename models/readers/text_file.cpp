#include "locus/models/readers/text_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct OpenFile {
  explicit OpenFile(const std::string& path)
      : descriptor(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor;
};

void reject_binary(std::string_view bytes, std::string_view source) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw InputError("{}: the file is in UTF-16; save it as UTF-8", source);
  }
  const std::size_t zero = bytes.find('\0');
  if (zero == std::string_view::npos) return;
  throw InputError(
      "{}:{}: a zero byte, so this is binary, compressed or UTF-16; it must be plain UTF-8 text",
      source, std::ranges::count(bytes.substr(0, zero), '\n') + 1);
}

/// In place and in one pass, so `with` must not be longer than `what`.
void replace_all(std::string& text, std::string_view what, std::string_view with) {
  std::size_t found = text.find(what);
  if (found == std::string::npos) return;
  char* kept = text.data() + found;
  while (found != text.size()) {
    const std::size_t start = found + what.size();
    found = std::min(text.find(what, start), text.size());
    kept = std::ranges::copy(with, kept).out;
    kept =
        static_cast<char*>(std::memmove(kept, text.data() + start, found - start)) + found - start;
  }
  text.resize(kept - text.data());
}

void check_size(std::size_t bytes, std::string_view source) {
  if (bytes <= most_text_bytes) return;
  throw Refusal("{}: past the limit of {} GiB for a file", source, most_text_bytes >> 30U);
}

}  // namespace

std::string read_text(const std::string& path, const Monitor& monitor) {
  const std::string source = source_name(path);
  const auto fail = [&] { throw InputError("cannot read {}: {}", source, std::strerror(errno)); };
  const OpenFile file(path);
  struct stat status{};
  if (file.descriptor < 0 || fstat(file.descriptor, &status) != 0) fail();
  check_size(status.st_size, source);

  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 65536> block{};
  while (true) {
    // Waiting in short spells lets Ctrl-C end the wait for a silent pipe or terminal.
    monitor.check();
    pollfd waiting{file.descriptor, POLLIN, 0};
    if (poll(&waiting, 1, 100) <= 0) continue;
    const ssize_t size = read(file.descriptor, block.data(), block.size());
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (size < 0) fail();
    check_size(bytes.size() + size, source);
    bytes.append(block.data(), size);
    if (size == 0 || std::memchr(block.data(), 0, size) != nullptr) break;
  }
  return clean_text(std::move(bytes), source);
}

std::string clean_text(std::string bytes, std::string_view source) {
  reject_binary(bytes, source);
  replace_all(bytes, "\xef\xbb\xbf", "");
  replace_all(bytes, "\xc2\xa0", " ");
  replace_all(bytes, "\r\n", "\n");
  replace_all(bytes, "\r", "\n");
  return bytes;
}

std::string source_name(std::string_view path) {
  return path == "-" ? "standard input" : printable(path);
}

}  // namespace locus
