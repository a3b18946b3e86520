#include "locus/harness/checking/grading/confined.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <thread>
#include <utility>

#include "locus/harness/hosting/process.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using std::chrono::nanoseconds;

struct SessionMember {
  pid_t id = 0;
  pid_t group = 0;
  bool is_alive = false;
  /// It runs, or waits for a processor or a disk.
  bool is_busy = false;
  /// With that of the children which it has reaped.
  nanoseconds processor_time{};
  std::uint64_t resident_bytes = 0;
};

/// The fields of proc(5)'s stat, from the state on.
std::vector<std::string> status_in(const std::filesystem::path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line, '\0');
  const auto fields = split(trim(std::string_view(line).substr(line.rfind(')') + 1)), ' ');
  return {fields.begin(), fields.end()};
}

bool is_busy_state(const std::vector<std::string>& status) {
  return !status.empty() && (status[0] == "R" || status[0] == "D");
}

/// A limit on address space would not add them up, and would count what threads and sanitizers
/// merely reserve.
std::vector<SessionMember> members_of_session(pid_t session) {
  constexpr std::size_t group = 2;
  constexpr std::size_t first_time = 11;
  constexpr std::size_t threads = 17;
  constexpr std::size_t resident_pages = 21;
  const nanoseconds tick = nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  std::vector<SessionMember> members;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(to_count(entry.path().filename().string()).value_or(0));
    if (id == 0 || getsid(id) != session) continue;
    const std::vector<std::string> status = status_in(entry);
    if (status.size() <= resident_pages) continue;
    const auto number = [&](std::size_t field) { return to_count(status[field]).value_or(0); };
    SessionMember& member = members.emplace_back(
        SessionMember{.id = id,
                      .group = static_cast<pid_t>(number(group)),
                      .is_alive = status[0] != "Z" || number(threads) > 1,
                      .is_busy = is_busy_state(status),
                      .resident_bytes = number(resident_pages) * sysconf(_SC_PAGESIZE)});
    for (std::size_t i = 0; i < 4; ++i) member.processor_time += tick * number(first_time + i);
    if (number(threads) == 1) continue;
    std::error_code gone;
    for (std::filesystem::directory_iterator it(entry.path() / "task", gone);
         !member.is_busy && it != end(it); it.increment(gone)) {
      member.is_busy = is_busy_state(status_in(*it));
    }
  }
  return members;
}

/// Adds up what a session uses, look by look.
class SessionAccount {
 public:
  SessionAccount(pid_t session, const Meter& meter) : session_(session), meter_(meter) {}

  void look(nanoseconds since_last_look) {
    Use now;
    bool is_busy = false;
    for (const SessionMember& it : members_of_session(session_)) {
      const bool is_excused = meter_.is_excused(it.id) || meter_.is_excused(it.group);
      (is_excused ? now.excused_memory : now.memory) += it.resident_bytes;
      if (is_excused) now.excused[it.group == session_ ? it.id : it.group] += it.processor_time;
      now.all += it.processor_time;
      is_busy |= it.is_busy;
    }
    for (const auto& [group, used] : now.excused) excused_[group] = std::max(excused_[group], used);
    now.own = now.all;
    for (const auto& [group, used] : excused_) now.own -= used;
    // A child that is being started or reaped can be seen twice, so only two looks in a row count.
    const Use before = std::exchange(last_, now);
    memory = std::min(before.memory, now.memory);
    excused_memory = std::min(before.excused_memory, now.excused_memory);
    processor_.all = std::max(processor_.all, std::min(before.all, now.all));
    processor_.own = std::max(processor_.own, std::min(before.own, now.own));
    // Time during which we were suspended is nobody's.
    if (!is_busy && now.all == before.all)
      asleep_ += std::min<nanoseconds>(since_last_look, std::chrono::milliseconds(200));
    time = processor_.own + asleep_ / 5;
    meter_.show({processor_.all + asleep_ / 5, time});
  }

  nanoseconds time{};
  std::uint64_t memory = 0;
  std::uint64_t excused_memory = 0;

 private:
  struct Use {
    nanoseconds all{};
    nanoseconds own{};
    std::map<pid_t, nanoseconds> excused;
    std::uint64_t memory = 0;
    std::uint64_t excused_memory = 0;
  };

  pid_t session_;
  const Meter& meter_;
  Use last_;
  /// By group, also of those that have ended.
  std::map<pid_t, nanoseconds> excused_;
  Meter::Reading processor_;
  nanoseconds asleep_{};
};

/// An empty file takes room too.
std::uint64_t bytes_in(const std::string& folder) {
  std::uint64_t bytes = 0;
  std::error_code gone;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk it(folder, std::filesystem::directory_options::skip_permission_denied, gone);
       it != Walk(); it.increment(gone)) {
    const bool is_file = std::filesystem::is_regular_file(it->symlink_status(gone));
    const std::uintmax_t size = is_file ? it->file_size(gone) : 0;
    bytes += 4096 + (gone ? 0 : size);
  }
  return bytes;
}

/// Ends all that a process has started, in whatever group, before the process itself is reaped.
struct SessionReaper {
  pid_t session;

  ~SessionReaper() try {
    for (int passes = 0; passes < 100; ++passes) {
      const std::vector<SessionMember> members = members_of_session(session);
      if (std::ranges::none_of(members, &SessionMember::is_alive)) break;
      for (const SessionMember& member : members) kill(member.id, SIGKILL);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  } catch (const std::exception&) {
    // /proc cannot be listed; the process's own group ends in any case.
    return;
  }
};

}  // namespace

ConfinedEnd run_confined(std::vector<std::string> arguments, const std::string& variable,
                         const Confinement& limits, const Meter& meter, const Monitor& monitor) {
  using enum ConfinedEnd::Kind;
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  const std::uint64_t most_bytes = bytes_in(limits.folder) + limits.room;
  arguments.insert(arguments.begin(), "/proc/self/exe");
  Process process({.command = std::move(arguments),
                   .variables = {variable},
                   .log = "/dev/null",
                   .own_session = true});
  const SessionReaper reaper{process.id()};
  process.close_input();

  SessionAccount account(process.id(), meter);
  nanoseconds waited{};
  std::string output;
  for (auto [looked, looks] = std::pair(Clock::now(), 0);;) {
    monitor.check();
    // In this order, so that all which it wrote before its end is read.
    const std::optional<Process::Ending> end = process.ending();
    const std::size_t before = output.size();
    pollfd watched = process.awaited()[0];
    poll(&watched, 1, 25);
    if (!process.read_some(output) && !end) process.await_ending();
    if (end && output.size() == before) {
      return {end->by_signal ? signalled : exited, end->code, std::move(output), account.time};
    }
    if (output.size() > longest_confined_output) return {.kind = too_much_output};
    const Clock::time_point now = Clock::now();
    if (end || now - looked < 50ms) continue;
    account.look(now - looked);
    waited += std::min<nanoseconds>(now - std::exchange(looked, now), 1s);
    if (account.time > limits.time) return {.kind = out_of_time};
    if (account.memory > limits.memory) return {.kind = out_of_memory};
    if (account.excused_memory / 4 > std::max<std::uint64_t>(limits.memory, 1U << 30U))
      return {.kind = excused_out_of_memory};
    if (++looks % 5 == 0 && bytes_in(limits.folder) > most_bytes) return {.kind = out_of_room};
    if (waited / 100 > limits.time) return {.kind = starved};
  }
}

}  // namespace locus
