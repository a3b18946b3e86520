#include "locus/harness/checking/grading/marks.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "locus/harness/options/units.hpp"

namespace locus {

std::vector<std::string> GradedCase::words_for(const std::string& protocol,
                                               const std::string& scenario_file) const {
  std::vector<std::string> line{command, "--protocol", protocol};
  if (!scenario_file.empty()) line.insert(line.end(), {"--scenario", scenario_file});
  line.insert(line.end(), words.begin(), words.end());
  return line;
}

std::string over_budget(const GradedCase& it) {
  return fmt::format("it took more than {} of processor time (budget)", format_duration(it.budget));
}

std::optional<CaseMark> mark_unless_failed(const GradedCase& it, const Json& result, bool is_done) {
  const auto says = [&](const char* key, const Json& value) {
    return result.contains(key) && result[key] == value;
  };
  // A bound that the assignment itself sets is no failure of the submission.
  if (!is_done && !(it.bounds_depth && says("cut_short_by", "max-depth"))) return std::nullopt;
  if (says("over_budget", true)) return CaseMark{.reason = over_budget(it)};
  if (says("conditions_unproved", true)) {
    return CaseMark{
        .reason =
            "some runs go on past max-depth through ever new states, so `eventually` is not "
            "proved"};
  }
  if (!says("judged", false)) return CaseMark{.passed = true};
  return CaseMark{
      .reason =
          "the checker had nothing to judge: no run that was tried ended with outputs, or "
          "answered an operation"};
}

}  // namespace locus
