#include "locus/harness/hosting/vitals.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <cerrno>
#include <cstring>

#include "locus/models/base/error.hpp"

namespace locus {

VitalsFile::VitalsFile() {
  // It must not have the number of a standard stream, which the child's pipes replace.
  const int file = memfd_create("locus-vitals", MFD_CLOEXEC);
  if (file >= 0) {
    descriptor_ = fcntl(file, F_DUPFD_CLOEXEC, 3);
    close(file);
  }
  void* memory = MAP_FAILED;
  if (descriptor_ >= 0 && ftruncate(descriptor_, sizeof(Vitals)) == 0) {
    memory = mmap(nullptr, sizeof(Vitals), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  }
  if (memory == MAP_FAILED) {
    const int error = errno;
    if (descriptor_ >= 0) close(descriptor_);
    throw Refusal("cannot share memory with Python: {}", std::strerror(error));
  }
  vitals_ = static_cast<Vitals*>(memory);
}

VitalsFile::~VitalsFile() {
  munmap(vitals_, sizeof(Vitals));
  close(descriptor_);
}

}  // namespace locus
