#include "locus/harness/hosting/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "locus/harness/options/units.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t longest_line = std::size_t{1} << 28U;
constexpr std::chrono::milliseconds slice = 50ms;

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

/// `group` 0 starts a new process group. An `output` of -1 is none.
pid_t spawn(const Child::Launch& launch, pid_t group, int input, int output) {
  const std::vector<std::string>& command = launch.command;
  const std::vector<std::string>& variables = launch.variables;
  std::vector<char*> arguments = pointers_to(command);
  arguments.push_back(nullptr);
  std::vector<char*> environment = pointers_to(variables);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    const auto replaces = [&](const std::string& own) { return own.starts_with(name); };
    if (std::ranges::none_of(variables, replaces)) environment.push_back(*inherited);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (launch.quiet)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (launch.shared >= 0) posix_spawn_file_actions_adddup2(&actions, launch.shared, 3);
  posix_spawn_file_actions_addclosefrom_np(&actions, output < 0 ? 1 : (launch.shared < 0 ? 3 : 4));
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t id = 0;
  // It is the calling thread's own, and children inherit it.
  const int persona = personality(0xffffffff);
  if (launch.fixed_addresses) personality(persona | ADDR_NO_RANDOMIZE);
  const int error =
      posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environment.data());
  personality(persona);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Refusal("cannot start {}: {}", in_quotes(command[0]), std::strerror(error));
  return id;
}

}  // namespace

void Child::Descriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

Child::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Refusal("cannot make a pipe: {}", std::strerror(errno));
  }
  from.number = ends[0];
  into.number = ends[1];
}

Child::Process::~Process() {
  if (id == 0) return;
  // Until it is reaped, its number names neither another process nor another group.
  kill(-id, SIGKILL);
  kill(id, SIGKILL);
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Child::Child(const Launch& launch, std::chrono::nanoseconds timeout, const Monitor& monitor)
    : timeout_(timeout), monitor_(monitor), progress_(launch.progress) {
  guard_.id = spawn({{"/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"}}, 0,
                    lifeline_.from.number, -1);
  worker_.id = spawn(launch, guard_.id, input_.from.number, output_.into.number);
  lifeline_.from.close();
  output_.into.close();
  // We keep the reading end of its input too, so that writing to a dead child raises no SIGPIPE.
  fcntl(input_.into.number, F_SETFL, O_NONBLOCK);
}

std::string_view Child::read_line() {
  std::size_t searched = read_;
  std::uint32_t progress = progress_ != nullptr ? progress_->load() : 0;
  for (std::chrono::nanoseconds waited{};;) {
    if (const std::size_t end = incoming_.find('\n', searched); end != std::string::npos) {
      const std::size_t start = std::exchange(read_, end + 1);
      return std::string_view(incoming_).substr(start, end - start);
    }
    incoming_.erase(0, std::exchange(read_, 0));
    searched = incoming_.size();
    if (searched > longest_line) throw ChildFailure("the program wrote a line of over 256 MiB");
    if (progress_ != nullptr && progress != *progress_) {
      progress = *progress_;
      waited = {};
    }
    if (waited >= timeout_) {
      throw ChildFailure(fmt::format("no answer within {} (--timeout)", format_duration(timeout_)),
                         ChildFailure::Kind::silence);
    }
    monitor_.check();

    write_some();
    std::array<pollfd, 2> watched{{{output_.from.number, POLLIN, 0},
                                   {outgoing_.empty() ? -1 : input_.into.number, POLLOUT, 0}}};
    const Clock::time_point start = Clock::now();
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(slice.count()));
    // Time during which we were suspended is not the child's.
    waited += std::min<std::chrono::nanoseconds>(Clock::now() - start, slice);
    if (ready == 0) throw_if_ended();
    if (watched[0].revents == 0 || read_some()) continue;
    for (int patience = 200; patience > 0; --patience) {
      throw_if_ended();
      std::this_thread::sleep_for(5ms);
    }
    throw ChildFailure("the program closed its standard output");
  }
}

void Child::write_some() {
  if (outgoing_.empty()) return;
  const ssize_t count =
      write(input_.into.number, &outgoing_[written_], outgoing_.size() - written_);
  if (count > 0) written_ += count;
  if (written_ < outgoing_.size()) return;
  outgoing_.clear();
  written_ = 0;
}

bool Child::read_some() {
  std::array<char, 1U << 16U> buffer;
  const ssize_t count = read(output_.from.number, buffer.data(), buffer.size());
  if (count > 0) incoming_.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

void Child::throw_if_ended() {
  siginfo_t end{};
  if (waitid(P_PID, worker_.id, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid == 0) return;
  // A shell reports its command's signal as 128 more.
  const int signal = end.si_code == CLD_EXITED ? end.si_status - 128 : end.si_status;
  if (signal > 0 && signal < 32) {
    // SIGKILL is how the kernel takes memory back.
    throw ChildFailure(
        fmt::format("the program was killed by signal {} ({})", signal, strsignal(signal)),
        signal == SIGKILL ? ChildFailure::Kind::machine : ChildFailure::Kind::mistake);
  }
  // These two are how the shell says that it could not run a command.
  if (end.si_status == 126 || end.si_status == 127) {
    throw ChildFailure("the command was not found, or is not executable",
                       ChildFailure::Kind::not_started);
  }
  throw ChildFailure(
      fmt::format("the program exited with status {} instead of answering{}", end.si_status,
                  incoming_.empty() ? "" : ", after the unfinished line " + in_quotes(incoming_)));
}

void Child::interrupt() {
  kill(worker_.id, SIGINT);
  timeout_ = 1s;
}

void Child::dismiss() {
  input_.into.close();
  pollfd watched{output_.from.number, 0, 0};
  poll(&watched, 1, 250);
}

}  // namespace locus
