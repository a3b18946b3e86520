#include "locus/harness/hosting/mailbox.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "locus/harness/hosting/host.hpp"
#include "locus/models/base/error.hpp"

namespace locus {
namespace {

using std::chrono::microseconds;
using SteadyClock = std::chrono::steady_clock;

constexpr microseconds longest_yielding{250};
/// A yield to a busy stranger costs its whole slice of time, which is longer than this.
constexpr microseconds suspicious_wait{1000};
constexpr microseconds largest_loss{4000};
constexpr microseconds gain_of_an_exchange{1};
constexpr microseconds most_credit{12'000};

/// One call reads or writes this much.
constexpr std::size_t longest_letter = std::size_t{1} << 30U;

}  // namespace

struct Mailbox::Shared {
  std::atomic<std::uint32_t> holds_request;
  std::uint32_t size;
  std::atomic<std::uint32_t> patience;
  std::atomic<std::uint32_t> locus_sleeps;
  std::atomic<std::uint32_t> python_sleeps;
  /// Apart, since it changes while we watch the first word.
  alignas(64) std::atomic<std::uint32_t> speaker;
  /// What is longer runs on in the file, past the part that is mapped.
  alignas(64) std::array<char, 65'408> letter;
};

Mailbox::Mailbox(std::uint32_t patience) : patience_(patience), credit_(most_credit) {
  static_assert(offsetof(Shared, speaker) == 64 && offsetof(Shared, letter) == 128);
  // It must not have the number of a standard stream, which the child's pipes replace.
  const int file = memfd_create("locus-mailbox", MFD_CLOEXEC);
  if (file >= 0) {
    descriptor_ = fcntl(file, F_DUPFD_CLOEXEC, 3);
    close(file);
  }
  void* memory = MAP_FAILED;
  if (descriptor_ >= 0 && ftruncate(descriptor_, sizeof(Shared)) == 0) {
    memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  }
  if (memory == MAP_FAILED) {
    const int error = errno;
    if (descriptor_ >= 0) close(descriptor_);
    throw Refusal("cannot share memory with Python: {}", std::strerror(error));
  }
  shared_ = static_cast<Shared*>(memory);
}

Mailbox::~Mailbox() {
  munmap(shared_, sizeof(Shared));
  close(descriptor_);
}

std::atomic<std::uint32_t>& Mailbox::speaker() const {
  return shared_->speaker;
}

std::string_view Mailbox::exchange(std::string_view request, const Bell& bell) {
  const bool yields = patience_ > 0 && credit_.count() >= 0;
  credit_ = std::min<std::chrono::nanoseconds>(credit_ + gain_of_an_exchange, most_credit);
  put(request);
  shared_->patience.store(yields ? patience_ : 0, std::memory_order_relaxed);
  // Each side writes its word before it reads the other's, so one of them sees that it must act.
  shared_->holds_request = 1;
  if (shared_->python_sleeps != 0) bell.ring();
  const SteadyClock::time_point start = SteadyClock::now();
  std::chrono::nanoseconds waited{};
  while (yields && shared_->holds_request != 0 && waited < longest_yielding) {
    sched_yield();
    waited = SteadyClock::now() - start;
  }
  if (shared_->holds_request != 0) {
    shared_->locus_sleeps = 1;
    while (shared_->holds_request != 0) bell.await();
    shared_->locus_sleeps = 0;
    waited = SteadyClock::now() - start;
  }
  // Long work looks the same, and next to that it hardly matters how we wait.
  if (yields && waited > suspicious_wait) {
    credit_ -= std::min<std::chrono::nanoseconds>(waited, largest_loss);
  }
  return take();
}

void Mailbox::put(std::string_view request) {
  if (request.size() > longest_letter) throw HostFailure("the messages take over 1 GiB at once");
  shared_->size = static_cast<std::uint32_t>(request.size());
  if (request.size() <= shared_->letter.size()) {
    std::ranges::copy(request, shared_->letter.begin());
  } else if (pwrite(descriptor_, request.data(), request.size(), offsetof(Shared, letter)) !=
             std::ssize(request)) {
    throw HostFailure("there is no memory for so long a request", HostFailure::Kind::machine);
  }
}

std::string_view Mailbox::take() {
  const std::size_t size = shared_->size;
  if (size <= shared_->letter.size()) return {shared_->letter.data(), size};
  if (size > longest_letter) throw HostFailure("the answer takes over 1 GiB");
  long_answer_.resize(size);
  if (pread(descriptor_, long_answer_.data(), size, offsetof(Shared, letter)) !=
      std::ssize(long_answer_)) {
    throw HostFailure("there is no memory for so long an answer", HostFailure::Kind::machine);
  }
  return long_answer_;
}

}  // namespace locus
