#include "locus/harness/maelstrom/node_process.hpp"

#include <unistd.h>
#include <csignal>

#include "locus/models/base/text.hpp"

namespace locus::maelstrom {

NodeProcess::NodeProcess(const std::vector<std::string>& command, const std::string& log) try
    : Process({.command = command, .log = log}) {
} catch (const CannotStart& failure) {
  const std::string name = in_quotes(command[0]);
  if (failure.error == ENOEXEC) {
    throw InputError(
        "--bin: {} is no program for this machine; a script's first line must be like "
        "#!/usr/bin/env python3",
        name);
  }
  if (failure.error == ENOENT && access(command[0].c_str(), F_OK) == 0) {
    throw InputError("--bin: the interpreter that the first line of {} names is missing", name);
  }
  if (failure.error == ENOENT) throw InputError("--bin: there is no file {}", name);
}

bool NodeProcess::offer(std::string_view line) {
  if (!has_open_input() || unwritten() > most_waiting_bytes) return false;
  Process::offer(line);
  Process::offer("\n");
  return true;
}

void NodeProcess::read_some(std::vector<Envelope>& messages) {
  std::size_t searched = incoming_.size();
  if (!Process::read_some(incoming_)) {
    const std::optional<Ending> end = await_ending();
    if (!end) throw CheckFailure("closed its standard output");
    if (end->by_signal) throw CheckFailure("was killed by {}", describe_signal(end->code));
    throw CheckFailure("exited with status {}", end->code);
  }
  std::size_t first = 0;
  for (std::size_t last = 0; (last = incoming_.find('\n', searched)) != std::string::npos;) {
    const std::string_view line = trim(std::string_view(incoming_).substr(first, last - first));
    if (!line.empty()) messages.push_back(open_envelope(line));
    first = searched = last + 1;
  }
  incoming_.erase(0, first);
  if (incoming_.size() > most_waiting_bytes / 2) throw CheckFailure("wrote a line of over 8 MiB");
}

void NodeProcess::freeze(bool frozen) const {
  kill(-id(), frozen ? SIGSTOP : SIGCONT);
}

}  // namespace locus::maelstrom
