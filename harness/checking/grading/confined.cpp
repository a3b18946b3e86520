#include "locus/harness/checking/grading/confined.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct SessionMember {
  pid_t id = 0;
  std::uint64_t resident_bytes = 0;
};

/// Those that are alive. A limit on address space would not add them up, and would count what
/// threads and sanitizers merely reserve.
std::vector<SessionMember> members_of_session(pid_t session) {
  // In proc(5)'s stat, counted from the state.
  constexpr std::size_t resident_pages = 21;
  std::vector<SessionMember> members;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(to_count(entry.path().filename().string()).value_or(0));
    if (id == 0 || getsid(id) != session) continue;
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    const auto fields = split(trim(std::string_view(line).substr(line.rfind(')') + 1)), ' ');
    if (fields.size() <= resident_pages || fields[0] == "Z") continue;
    members.push_back({id, to_count(fields[resident_pages]).value_or(0) * sysconf(_SC_PAGESIZE)});
  }
  return members;
}

class ConfinedProcess {
 public:
  ConfinedProcess(std::vector<std::string> arguments, const Confinement& limits) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw Refusal("cannot make a pipe: {}", std::strerror(errno));
    output_ = ends[0];
    const int error = spawn(std::move(arguments), ends[1]);
    close(ends[1]);
    if (error != 0) {
      close(output_);
      throw Refusal("cannot start locus again: {}", std::strerror(error));
    }
    const rlimit file_size{limits.output, limits.output};
    const rlimit no_core{0, 0};
    prlimit(id_, RLIMIT_FSIZE, &file_size, nullptr);
    prlimit(id_, RLIMIT_CORE, &no_core, nullptr);
  }
  ConfinedProcess(const ConfinedProcess&) = delete;
  ConfinedProcess& operator=(const ConfinedProcess&) = delete;

  ~ConfinedProcess() {
    // Until the leader is reaped, its number names no other process or session.
    kill(id_, SIGKILL);
    for (int passes = 0; passes < 100 && kill_members(); ++passes) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
    close(output_);
  }

  /// Waits a moment for more. Returns whether any came.
  bool read_into(std::string& text) const {
    pollfd watched{output_, POLLIN, 0};
    if (poll(&watched, 1, 20) <= 0) return false;
    std::array<char, 1U << 16U> buffer;
    const ssize_t count = read(output_, buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    if (count == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return count > 0;
  }

  std::optional<siginfo_t> end() const {
    siginfo_t info{};
    waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == 0 ? std::nullopt : std::optional(info);
  }

  std::uint64_t resident_bytes() const {
    std::uint64_t total = 0;
    for (const SessionMember& member : members_of_session(id_)) total += member.resident_bytes;
    return total;
  }

 private:
  int spawn(std::vector<std::string> arguments, int output) {
    arguments.insert(arguments.begin(), "locus");
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int error =
        posix_spawn(&id_, "/proc/self/exe", &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
  }

  /// Returns whether there were any.
  bool kill_members() const noexcept {
    try {
      const std::vector<SessionMember> members = members_of_session(id_);
      for (const SessionMember& member : members) kill(member.id, SIGKILL);
      return !members.empty();
    } catch (const std::exception&) {
      return false;
    }
  }

  pid_t id_ = 0;
  int output_ = -1;
};

}  // namespace

ConfinedEnd run_confined(std::vector<std::string> arguments, const Confinement& limits,
                         const Monitor& monitor) {
  using enum ConfinedEnd::Kind;
  using Clock = std::chrono::steady_clock;
  const ConfinedProcess process(std::move(arguments), limits);
  const Clock::time_point start = Clock::now();
  std::string output;
  for (Clock::time_point weighed = start;;) {
    monitor.check();
    // In this order, so that all which it wrote before its end is read.
    const std::optional<siginfo_t> end = process.end();
    if (!process.read_into(output) && end) {
      return {end->si_code == CLD_EXITED ? exited : signalled, end->si_status, std::move(output)};
    }
    if (output.size() > limits.output) return {.kind = too_much_output};
    const Clock::time_point now = Clock::now();
    if (!end && now - start > limits.time) return {.kind = out_of_time};
    if (now - weighed < std::chrono::milliseconds(50)) continue;
    weighed = now;
    if (process.resident_bytes() > limits.memory) return {.kind = out_of_memory};
  }
}

}  // namespace locus
