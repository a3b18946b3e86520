#include "locus/harness/checking/grading/confined.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>

#include "locus/harness/hosting/process.hpp"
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

/// Ends all that a process has started, in whatever group, before the process itself is reaped.
struct SessionReaper {
  pid_t session;

  ~SessionReaper() try {
    for (int passes = 0; passes < 100; ++passes) {
      const std::vector<SessionMember> members = members_of_session(session);
      if (members.empty()) break;
      for (const SessionMember& member : members) kill(member.id, SIGKILL);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  } catch (const std::exception&) {
    // /proc cannot be listed; the process's own group ends in any case.
    return;
  }
};

}  // namespace

ConfinedEnd run_confined(std::vector<std::string> arguments, const Confinement& limits,
                         const Monitor& monitor) {
  using enum ConfinedEnd::Kind;
  using Clock = std::chrono::steady_clock;
  arguments.insert(arguments.begin(), "/proc/self/exe");
  Process process({.command = std::move(arguments), .log = "/dev/null", .own_session = true});
  const SessionReaper reaper{process.id()};
  process.close_input();
  const rlimit file_size{limits.output, limits.output};
  const rlimit no_core{0, 0};
  prlimit(process.id(), RLIMIT_FSIZE, &file_size, nullptr);
  prlimit(process.id(), RLIMIT_CORE, &no_core, nullptr);

  const Clock::time_point start = Clock::now();
  std::string output;
  for (Clock::time_point weighed = start;;) {
    monitor.check();
    // In this order, so that all which it wrote before its end is read.
    const std::optional<Process::Ending> end = process.ending();
    const std::size_t before = output.size();
    pollfd watched = process.awaited()[0];
    poll(&watched, 1, 20);
    if (!process.read_some(output) && !end) process.await_ending();
    if (end && output.size() == before) {
      return {end->by_signal ? signalled : exited, end->code, std::move(output)};
    }
    if (output.size() > limits.output) return {.kind = too_much_output};
    const Clock::time_point now = Clock::now();
    if (!end && now - start > limits.time) return {.kind = out_of_time};
    if (now - weighed < std::chrono::milliseconds(50)) continue;
    weighed = now;
    std::uint64_t resident = 0;
    for (const SessionMember& it : members_of_session(process.id())) resident += it.resident_bytes;
    if (resident > limits.memory) return {.kind = out_of_memory};
  }
}

}  // namespace locus
