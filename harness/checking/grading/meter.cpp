#include "locus/harness/checking/grading/meter.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

struct Meter::Page {
  std::atomic<std::int64_t> all;
  std::atomic<std::int64_t> own;
  std::atomic<std::uint32_t> excuses;
  std::array<std::atomic<pid_t>, 256> excused;
};

Meter::Meter(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* memory = MAP_FAILED;
  if (file >= 0 && posix_fallocate(file, 0, sizeof(Page)) == 0) {
    memory = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  if (file >= 0) close(file);
  if (memory == MAP_FAILED) throw Refusal("cannot write {}", printable(path));
  page_ = static_cast<Page*>(memory);
}

Meter::~Meter() {
  munmap(page_, sizeof(Page));
}

Meter::Reading Meter::read() const {
  return {std::chrono::nanoseconds(page_->all.load()), std::chrono::nanoseconds(page_->own.load())};
}

void Meter::show(const Reading& reading) const {
  page_->all = reading.all.count();
  page_->own = reading.own.count();
}

void Meter::excuse(pid_t process) const {
  page_->excused[page_->excuses++ % page_->excused.size()] = process;
}

bool Meter::is_excused(pid_t process) const {
  return std::ranges::any_of(page_->excused, [&](const auto& it) { return it == process; });
}

}  // namespace locus
