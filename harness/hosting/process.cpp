#include "locus/harness/hosting/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

/// What spawn() does, by hand: posix_spawn has no place for code of ours.
pid_t spawn_restricted(const Process::Launch& launch, char** arguments, char** environment,
                       int input, int output) {
  const pid_t id = fork();
  if (id < 0) throw CannotStart(launch.command[0], errno);
  if (id > 0) return id;
  const auto place = [](int from, int number) {
    return dup2(from, number) >= 0 && fcntl(number, F_SETFD, 0) == 0;
  };
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (launch.fixed_addresses) personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  const bool is_ready =
      (launch.own_session ? setsid() : setpgid(0, 0)) >= 0 &&
      (launch.folder.empty() || chdir(launch.folder.c_str()) == 0) &&
      (launch.log.empty() ||
       place(open(launch.log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666), STDERR_FILENO)) &&
      launch.restrict() && place(input, STDIN_FILENO) && place(output, STDOUT_FILENO) &&
      (launch.shared < 0 || place(launch.shared, 3));
  if (!is_ready) _exit(126);
  closefrom(launch.shared < 0 ? 3 : 4);
  execvpe(arguments[0], arguments, environment);
  _exit(127);
}

/// An `output` of -1 is none.
pid_t spawn(const Process::Launch& launch, int input, int output) {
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
  if (launch.restrict)
    return spawn_restricted(launch, arguments.data(), environment.data(), input, output);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!launch.log.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, launch.log.c_str(),
                                     O_WRONLY | O_CREAT | O_APPEND, 0666);
  }
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  if (launch.shared >= 0) posix_spawn_file_actions_adddup2(&actions, launch.shared, 3);
  posix_spawn_file_actions_addclosefrom_np(&actions, output < 0 ? 1 : (launch.shared < 0 ? 3 : 4));
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           (launch.own_session ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP) |
                               POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t id = 0;
  // It is the calling thread's own, and children inherit it.
  const int persona = personality(0xffffffff);
  if (launch.fixed_addresses) personality(persona | ADDR_NO_RANDOMIZE);
  const int error =
      posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environment.data());
  personality(persona);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw CannotStart(command[0], error);
  return id;
}

}  // namespace

CannotStart::CannotStart(const std::string& program, int number)
    : Refusal("cannot start {}: {}", in_quotes(program), std::strerror(number)), error(number) {}

void Process::Descriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

Process::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Refusal("cannot make a pipe: {}", std::strerror(errno));
  }
  from.number = ends[0];
  into.number = ends[1];
}

Process::Leader::~Leader() {
  if (id == 0) return;
  // Until it is reaped, its number names neither another process nor another group.
  kill(-id, SIGKILL);
  kill(id, SIGKILL);
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Process::Process(const Launch& launch) {
  guard_.id = spawn({{"/bin/sh", "-c",
                      "trap '' HUP INT TERM; read -r id || exit; read -r _; kill -s KILL -- -$id"}},
                    lifeline_.from.number, -1);
  program_.id = spawn(launch, input_.from.number, output_.into.number);
  dprintf(lifeline_.into.number, "%d\n", program_.id);
  lifeline_.from.close();
  output_.into.close();
  for (const int end : {input_.into.number, output_.from.number}) fcntl(end, F_SETFL, O_NONBLOCK);
}

bool Process::write_some() {
  if (outgoing_.empty()) return true;
  const ssize_t count = write(input_.into.number, &outgoing_[written_], unwritten());
  if (count > 0) written_ += count;
  if (2 * written_ >= outgoing_.size()) outgoing_.erase(0, std::exchange(written_, 0));
  return outgoing_.empty();
}

bool Process::read_some(std::string& text) const {
  std::array<char, 1U << 15U> buffer;
  const ssize_t count = read(output_.from.number, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count != 0;
}

std::array<pollfd, 2> Process::awaited() const {
  return {{{output_.from.number, POLLIN, 0},
           {outgoing_.empty() ? -1 : input_.into.number, POLLOUT, 0}}};
}

void Process::close_input() {
  input_.into.close();
  outgoing_.clear();
  written_ = 0;
}

bool Process::has_unread_input() const {
  int count = 0;
  return ioctl(input_.from.number, FIONREAD, &count) == 0 && count > 0;
}

std::optional<Process::Ending> Process::ending() const {
  siginfo_t end{};
  waitid(P_PID, program_.id, &end, WEXITED | WNOHANG | WNOWAIT);
  if (end.si_pid == 0) return std::nullopt;
  return Ending{end.si_code != CLD_EXITED, end.si_status};
}

std::optional<Process::Ending> Process::await_ending() const {
  for (int patience = 400; patience > 0 && !ending(); --patience) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return ending();
}

std::string describe_signal(int signal) {
  return fmt::format("signal {} ({})", signal, strsignal(signal));
}

}  // namespace locus
