#include "locus/harness/inputs/output_settings.hpp"

#include <fmt/core.h>

namespace locus {

OutputPath read_output(Settings& settings, std::string_view option, std::string_view extension) {
  const std::string path = settings.text(option).value_or("");
  if (!path.empty() && !extension.empty() && extension_of(path) != extension) {
    settings.fail(option, fmt::format("the file's name must end in {}", extension));
  }
  return {path, option == "out" ? settings.environment.objection_to_result : ""};
}

}  // namespace locus
