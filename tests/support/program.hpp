#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace locus::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// The built program's path.
std::string program_path();

/// Runs a shell command in the checkout, with the built `locus` first on the PATH.
Outcome shell(const std::string& command);

/// Runs `locus ARGUMENTS --json`, and returns its object with the status added as "exit".
nlohmann::json locus_json(const std::string& arguments);

}  // namespace locus::test
