#include "support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "support/files.hpp"

namespace locus::test {

std::string program_path() {
  // Tests are built in tests/ beside the program.
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "locus";
}

Outcome shell(const std::string& command) {
  const ScratchFolder folder;
  const std::string script = folder.write(
      "script", "PATH='" + std::filesystem::path(program_path()).parent_path().string() +
                    "':$PATH\n" + command + '\n');
  const std::string line =
      "bash " + script + " </dev/null >" + folder.path("out") + " 2>" + folder.path("err");
  // NOLINTNEXTLINE(bugprone-command-processor): tests type commands as users do.
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(folder.path("out")),
          contents_of(folder.path("err"))};
}

nlohmann::json locus_json(const std::string& arguments) {
  const Outcome outcome = shell("locus " + arguments + " --json");
  nlohmann::json result = nlohmann::json::parse(outcome.out, nullptr, false);
  if (!result.is_object()) throw std::runtime_error("no JSON object: " + outcome.out + outcome.err);
  result["exit"] = outcome.status;
  return result;
}

}  // namespace locus::test
