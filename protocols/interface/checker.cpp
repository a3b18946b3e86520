#include "locus/protocols/interface/checker.hpp"

#include "locus/models/base/text.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus {

bool has_conditions(const Checker* checker) {
  const auto* it = dynamic_cast<const MayHaveConditions*>(checker);
  return it != nullptr && it->has_conditions();
}

bool judges(const Checker* checker) {
  return checker != nullptr && (checker->duties().check || checker->duties().invariant ||
                                has_conditions(checker) || operations_judge(checker) != nullptr);
}

std::string condition_in_words(const std::string& name) {
  return name.empty() ? "`eventually`" : "the condition '" + printable(name) + "'";
}

Complaint judge_end(const Checker& checker, Inspector& inspector, const Scene& scene,
                    bool is_cut_off) {
  if (Complaint complaint = checker.duties().check ? inspector.check(scene) : std::nullopt)
    return complaint;
  if (is_cut_off || !has_conditions(&checker)) return std::nullopt;
  const std::vector<std::string> unmet = dynamic_cast<ConditionInspector&>(inspector).unmet(scene);
  if (unmet.empty()) return std::nullopt;
  return condition_in_words(unmet[0]) + " is false at the end";
}

}  // namespace locus
