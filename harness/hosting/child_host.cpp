#include "locus/harness/hosting/child_host.hpp"

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/hosting/debugger.hpp"
#include "locus/harness/hosting/mailbox.hpp"
#include "locus/harness/hosting/process.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

namespace embedded {
std::string_view python_boot();
std::string_view python_package();
}  // namespace embedded

namespace {

using namespace std::chrono_literals;

/// Any Python can parse this, and only one that is new enough gets to see boot.py.
constexpr const char* python_prelude =
    "import sys\n"
    "if sys.version_info < (3, 10): print('too old: %d.%d' % sys.version_info[:2])\n"
    "else: exec(sys.argv.pop(1))";
constexpr std::string_view too_old = "too old: ";

/// A process that is spoken to in lines.
class LineChild : public Host {
 public:
  LineChild(const Process::Launch& launch, const UserCode& code, const ChildOptions& options)
      : process_(launch), timeout_(code.timeout), monitor_(*code.monitor), clock_(options.clock) {
    if (options.on_start) options.on_start(process_.id());
  }

  std::string_view exchange(std::string_view requests) override {
    process_.offer(requests);
    try {
      return read_line();
    } catch (const HostFailure& silence) {
      if (silence.kind != HostFailure::Kind::silence) throw;
      throw HostFailure(fmt::format("{}; does the program flush each line?", silence.what()));
    }
  }
  bool has_unread_text() const override { return read_ < incoming_.size(); }

  void dismiss() override {
    process_.close_input();
    pollfd watched{process_.awaited()[0].fd, 0, 0};
    poll(&watched, 1, 250);
  }

 protected:
  /// It writes while it waits, so no full pipe can block either side.
  std::string_view read_line() {
    constexpr std::size_t longest_line = std::size_t{1} << 28U;
    constexpr std::chrono::milliseconds slice = 50ms;
    std::size_t searched = read_;
    std::uint32_t speaking = speaker();
    std::chrono::nanoseconds reading = clock_ ? clock_() : 0ns;
    for (std::chrono::nanoseconds waited{};;) {
      if (const std::size_t end = incoming_.find('\n', searched); end != std::string::npos) {
        const std::size_t start = std::exchange(read_, end + 1);
        return std::string_view(incoming_).substr(start, end - start);
      }
      incoming_.erase(0, std::exchange(read_, 0));
      searched = incoming_.size();
      if (searched > longest_line) throw HostFailure("the program wrote a line of over 256 MiB");
      // Each vertex has the whole timeout for its answer.
      if (const std::uint32_t now = speaker(); std::exchange(speaking, now) != now) waited = {};
      if (waited >= timeout_) {
        throw HostFailure(fmt::format("no answer within {} (--timeout)", format_duration(timeout_)),
                          HostFailure::Kind::silence);
      }
      monitor_.check();

      process_.write_some();
      std::array<pollfd, 2> watched = process_.awaited();
      const auto start = std::chrono::steady_clock::now();
      const int ready = poll(watched.data(), watched.size(), static_cast<int>(slice.count()));
      if (clock_) {
        const std::chrono::nanoseconds before = std::exchange(reading, clock_());
        waited += reading - before;
      } else {
        // Time during which we were suspended is not the child's.
        waited +=
            std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start, slice);
      }
      if (ready == 0) throw_if(process_.ending());
      if (watched[0].revents == 0 || process_.read_some(incoming_)) continue;
      throw_if(process_.await_ending());
      throw HostFailure("the program closed its standard output");
    }
  }

  Process process_;
  std::chrono::nanoseconds timeout_;
  const Monitor& monitor_;

 private:
  void throw_if(const std::optional<Process::Ending>& end) const {
    if (!end) return;
    // A shell reports its command's signal as 128 more.
    const int signal = end->by_signal ? end->code : end->code - 128;
    if (signal > 0 && signal < 32) {
      // SIGKILL is how the kernel takes memory back.
      throw HostFailure(
          "the program was killed by " + describe_signal(signal),
          signal == SIGKILL ? HostFailure::Kind::machine : HostFailure::Kind::mistake);
    }
    // These two are how the shell says that it could not run a command.
    if (end->code == 126 || end->code == 127) {
      throw HostFailure("the command was not found, or is not executable",
                        HostFailure::Kind::not_started);
    }
    throw HostFailure(fmt::format(
        "the program exited with status {} instead of answering{}", end->code,
        incoming_.empty() ? "" : ", after the unfinished line " + in_quotes(incoming_)));
  }

  std::function<std::chrono::nanoseconds()> clock_;
  std::string incoming_;
  std::size_t read_ = 0;
};

/// Requests and answers go through a Mailbox. The pipes only wake a side that sleeps.
class PythonChild final : public LineChild {
 public:
  PythonChild(const Process::Launch& launch, const UserCode& code, const ChildOptions& options,
              std::unique_ptr<Mailbox> mailbox)
      : LineChild(launch, code, options),
        program_(launch.command[0]),
        machine_alarm_(code.machine_alarm),
        mailbox_(std::move(mailbox)) {
    process_.offer(embedded::python_package());
    process_.offer("\n");
  }

  std::string_view exchange(std::string_view requests) override {
    return mailbox_->exchange(requests, bell_);
  }
  bool has_unread_text() const override { return false; }
  std::atomic<std::uint32_t>& speaker() override { return mailbox_->speaker(); }

 private:
  void ring() {
    process_.offer("\n");
    process_.write_some();
  }

  /// Python rings with an empty line. Any other reports an error.
  void await() {
    std::string_view line;
    try {
      line = read_line();
    } catch (const HostFailure& silence) {
      if (silence.kind == HostFailure::Kind::silence) ask_where_it_is(silence);
      throw;
    }
    if (line.empty()) return;
    if (line.starts_with(debugger_mark)) {
      process_.offer(relay_debugger(line.substr(debugger_mark.size()), monitor_));
      return;
    }
    if (line.starts_with(too_old)) {
      machine_alarm_.raise();
      throw Refusal(
          "Locus needs Python 3.10 or later, and {} is {}; name another with LOCUS_PYTHON",
          in_quotes(program_), printable(line.substr(too_old.size())));
    }
    parse_answer(line);
    throw HostFailure(fmt::format("Python wrote {} unasked", in_quotes(line)));
  }

  /// Python answers an interrupt with a traceback, which shows where it is stuck.
  void ask_where_it_is(const HostFailure& silence) {
    kill(process_.id(), SIGINT);
    timeout_ = 1s;
    try {
      std::string_view line;
      while (line.empty()) line = read_line();
      parse_answer(line);
    } catch (const HostFailure& where) {
      const std::string_view text = where.what();
      if (const std::size_t start = text.find('\n'); start != std::string_view::npos) {
        throw HostFailure(silence.what() + std::string(text.substr(start)));
      }
    }
  }

  std::string program_;
  MachineAlarm machine_alarm_;
  std::unique_ptr<Mailbox> mailbox_;
  Mailbox::Bell bell_{[this] { ring(); }, [this] { await(); }};
};

}  // namespace

std::unique_ptr<Host> start_child(const UserCode& code, const char* role,
                                  const ChildOptions& options) {
  Process::Launch launch{.variables = options.variables,
                         .log = code.quiet ? "/dev/null" : options.log,
                         .folder = options.folder,
                         .restrict = options.restrict};
  // Python would otherwise order a set differently in every process: one of strings by their
  // salted hashes, and before 3.12 one that holds None by its address.
  launch.variables.emplace_back("PYTHONHASHSEED=0");
  if (code.kind() == UserCode::Kind::exec) {
    launch.command = {"/bin/sh", "-c", code.name.substr(code.name.find(':') + 1)};
    if (trim(launch.command[2]).empty())
      throw InputError("--protocol: a command must follow exec:");
    return std::make_unique<LineChild>(launch, code, options);
  }
  if (code.drops_classes) launch.variables.emplace_back("LOCUS_DROP_CLASSES=1");
  const char* chosen =
      options.python.empty() ? std::getenv("LOCUS_PYTHON") : options.python.c_str();
  launch.command = {chosen != nullptr && *chosen != '\0' ? chosen : "python3",
                    "-c",
                    python_prelude,
                    std::string(embedded::python_boot()),
                    role,
                    code.module.empty() ? code.name : '<' + code.module + '>'};
  // A checker is often not asked for long, and its yielding would be in the protocol's way.
  const std::uint32_t patience = std::string_view(role) == "protocol" ? 128 : 8;
  auto mailbox = std::make_unique<Mailbox>(options.clock ? 0 : patience);
  launch.variables.push_back(debugger_variable(code));
  launch.fixed_addresses = true;
  launch.shared = mailbox->descriptor();
  return std::make_unique<PythonChild>(launch, code, options, std::move(mailbox));
}

std::unique_ptr<Host> start_child(const UserCode& code, const char* role) {
  return start_child(code, role, {});
}

}  // namespace locus
