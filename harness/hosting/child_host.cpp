#include "locus/harness/hosting/child_host.hpp"

#include <cstdlib>

#include "locus/harness/hosting/debugger.hpp"
#include "locus/harness/hosting/line_child.hpp"
#include "locus/harness/hosting/process.hpp"
#include "locus/harness/hosting/python_child.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

namespace embedded {
std::string_view python_boot();
}  // namespace embedded

namespace {

/// Any Python can parse this, and only one that is new enough gets to see boot.py.
constexpr const char* python_prelude =
    "import sys\n"
    "if sys.version_info < (3, 10): print('too old: %d.%d' % sys.version_info[:2])\n"
    "else: exec(sys.argv.pop(1))";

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
                    code.python_path()};
  launch.variables.push_back(debugger_variable(code));
  launch.fixed_addresses = true;
  return start_python(std::move(launch), code, options);
}

std::unique_ptr<Host> start_child(const UserCode& code, const char* role) {
  return start_child(code, role, {});
}

}  // namespace locus
