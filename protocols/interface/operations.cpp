#include "locus/protocols/interface/operations.hpp"

#include <fmt/core.h>

#include "locus/models/base/text.hpp"

namespace locus {

std::string call_in_words(const std::string& name, std::span<const Output> arguments) {
  std::vector<std::string> texts;
  for (const Output& argument : arguments) texts.push_back(shortened(to_json_text(argument), 40));
  return fmt::format("{}({})", shortened(name, 40), join(texts, ", "));
}

const MayJudgeOperations* operations_judge(const Checker* checker) {
  const auto* it = dynamic_cast<const MayJudgeOperations*>(checker);
  return it != nullptr && it->judges_operations() ? it : nullptr;
}

}  // namespace locus
