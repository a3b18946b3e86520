#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "locus/harness/options/environment.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/protocols/interface/checker.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// By vertex, the outcomes of its tosses, each numbered from 0. Any further toss has its first.
using Falls = std::map<Vertex, std::vector<std::uint32_t>>;

/// A user's protocol or checker, not yet loaded. Loading runs it.
struct UserCode {
  enum class Kind : std::uint8_t { python, exec, plugin };

  /// FILE.py, FILE.so or exec:COMMAND.
  std::string name;
  /// For code of the built-in library, whose name is no file: its path in the Python package.
  std::string module;
  /// How long a child process may take over one answer.
  std::chrono::nanoseconds timeout = std::chrono::seconds(10);
  /// Ends a wait for a child. It must outlive whatever is loaded.
  const Monitor* monitor = &no_monitor();
  /// For reruns: a child's log is dropped, and it creates only these vertices, if any are named.
  bool quiet = false;
  std::function<bool(Vertex)> hosts;
  /// For a Python protocol: if set, its coins do not follow the seed.
  std::optional<Falls> falls;
  /// The classes of a Python protocol that vertices run, if `--roles` names them.
  std::vector<std::string> roles;
  /// `--pdb`: the debugger stops at an exception, and as a vertex begins the turn of that number.
  bool debugs = false;
  std::optional<std::pair<Vertex, std::uint32_t>> debugged_turn;
  /// For Python, as in scenarios before version 3: messages lose their named tuples and IntEnums.
  bool drops_classes = false;
  /// Raised if a child cannot start, or lacks memory or a package.
  MachineAlarm machine_alarm;
  /// As in Environment.
  const Hosting* hosting = nullptr;

  Kind kind() const;
  bool is_hosted() const { return kind() != Kind::plugin; }
  /// As python/boot.py takes it.
  std::string python_path() const { return module.empty() ? name : '<' + module + '>'; }
  /// False for a plug-in that would read the true n, Δ and neighbours' identifiers in any case.
  bool can_be_told_less() const;

  /// Throws InputError if it cannot be found or is no protocol, and CheckFailure if it is broken.
  std::shared_ptr<const Protocol> load_protocol(const char* option = "--protocol") const;
  /// The same, but sharing no global variable with any other that was loaded.
  std::shared_ptr<const Protocol> load_isolated_protocol() const;
  /// The functions of FILE.py, in a process of their own, or the class of FILE.so.
  std::shared_ptr<const Checker> load_checker() const;
};

}  // namespace locus
