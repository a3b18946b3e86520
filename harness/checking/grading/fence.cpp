#include "locus/harness/checking/grading/fence.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "locus/models/base/error.hpp"

namespace locus {
namespace {

/// As the newest kernels have it. Older ones accept it while what they do not know is 0.
struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scopes = 0;
};

// The headers that we build with may be older than the kernel.
constexpr std::uint64_t may_refer = 1U << 13U;
constexpr std::uint64_t may_truncate = 1U << 14U;
constexpr std::uint64_t bind_and_connect = 3;
constexpr std::uint64_t abstract_sockets_and_signals = 3;

constexpr std::uint64_t may_read =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t may_make_devices =
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

/// Below 1 if there is no Landlock.
long landlock_version() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool has_seccomp() {
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) != 0 && errno == EFAULT;
}

/// A path that is missing gets no rule.
void allow(int rules, const std::string& path, std::uint64_t access) {
  const int place = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (place < 0) return;
  struct stat status{};
  fstat(place, &status);
  if (!S_ISDIR(status.st_mode)) access &= ~std::uint64_t{LANDLOCK_ACCESS_FS_READ_DIR};
  const landlock_path_beneath_attr rule{access, place};
  syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  close(place);
}

/// Leaving the group seems to succeed, so that programs which try it go on.
bool stay_in_group() {
#if defined(__aarch64__)
  constexpr std::uint32_t native = AUDIT_ARCH_AARCH64;
#else
  constexpr std::uint32_t native = AUDIT_ARCH_X86_64;
#endif
  // Calls of other architectures have other numbers, and those of x32 start here.
  constexpr std::uint32_t foreign_calls = 1U << 30U;
  std::array<sock_filter, 12> program{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, native, 0, 7),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, foreign_calls, 5, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setsid, 5, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setpgid, 4, 0),
      // It may lower its own limits, and not those of another process.
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prlimit64, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 2, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{program.size(), program.data()};
  return !has_seccomp() || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

}  // namespace

Fence::Fence(const std::vector<std::string>& readable, const std::vector<std::string>& listable,
             const std::string& writable) {
  const long version = landlock_version();
  if (version < 1) return;
  const RulesetAttributes handled{
      .files = (may_refer - 1) | (version >= 2 ? may_refer : 0) | (version >= 3 ? may_truncate : 0),
      .network = version >= 4 ? bind_and_connect : 0,
      .scopes = version >= 6 ? abstract_sockets_and_signals : 0};
  rules_ = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
  if (rules_ < 0) throw Refusal("cannot confine a submission: {}", std::strerror(errno));
  for (const std::string& path : readable) allow(rules_, path, may_read);
  for (const std::string& path : listable) allow(rules_, path, LANDLOCK_ACCESS_FS_READ_DIR);
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}) {
    allow(rules_, device, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
  }
  allow(rules_, writable, handled.files & ~may_make_devices);
}

Fence::~Fence() {
  if (rules_ >= 0) close(rules_);
}

bool Fence::enter() const {
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         (rules_ < 0 || syscall(SYS_landlock_restrict_self, rules_, 0) == 0) && stay_in_group();
}

std::string Fence::shortfall() {
  const long version = landlock_version();
  if (version < 1) {
    return "this machine has no Landlock: each submission works on copies, but one that looks "
           "for other files can read and change all that you can";
  }
  if (version < 3)
    return "before Linux 6.2, Landlock cannot keep a submission from emptying your files or ending "
           "your processes";
  if (version < 6)
    return "before Linux 6.12, Landlock cannot keep a submission from ending your processes";
  return has_seccomp() ? ""
                       : "this machine has no seccomp, so a submission can leave processes behind";
}

}  // namespace locus
