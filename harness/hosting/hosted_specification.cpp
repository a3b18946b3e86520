#include "locus/harness/hosting/hosted_specification.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "locus/harness/hosting/answers.hpp"
#include "locus/harness/hosting/python_values.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/checkers/linearizable.hpp"

namespace locus {
namespace {

/// For python/locus/specification.py: a list that holds the value, or else its exact text.
std::string value_for_python(const Output& value) {
  const std::string_view exact = python_values::typed_text(value);
  return exact.empty() ? '[' + to_json_text(value) + ']' : json_string(exact);
}

/// Python keeps the objects, and is asked about each state and operation once.
class HostedSpecification final : public histories::Specification {
 public:
  HostedSpecification(Conversation& child, std::span<const Operation> history)
      : child_(child), history_(history) {
    for (const Operation& it : history) {
      timed.push_back(timed_operation(it, timed.size(), numbers_));
      const auto* text = it.result ? std::get_if<std::string>(&*it.result) : nullptr;
      results_.push_back(text != nullptr ? numbers_(*text) : timed.back().saw);
    }
  }

  std::optional<State> after(State state, std::size_t id, bool minds_result) override {
    const auto [known, is_new] =
        answers_.try_emplace({state, timed[id].request,
                              minds_result ? results_[id] : histories::TimedOperation::nothing});
    if (!is_new) return known->second;
    latest = id;
    const Operation& it = history_[id];
    std::vector<std::string> arguments;
    std::ranges::transform(it.arguments, std::back_inserter(arguments), value_for_python);
    child_.ask() +=
        fmt::format(R"({{"type":"apply","state":{},"name":{},"arguments":[{}],"result":{}}})"
                    "\n",
                    state, json_string(it.name), join(arguments, ","),
                    minds_result ? value_for_python(*it.result) : "null");
    const nlohmann::json answer = child_.answer({"state", "complaint"});
    if (answer.contains("complaint"))
      throw Contradiction{printable(answer.value("complaint", "")), {id}};
    if (const nlohmann::json& next = answers::member(answer, "state"); next.is_number_integer())
      known->second = next.get<State>();
    return known->second;
  }

  std::vector<histories::TimedOperation> timed;
  /// The operation that Python was last asked about.
  std::optional<std::size_t> latest;

 private:
  Conversation& child_;
  std::span<const Operation> history_;
  TextNumbers numbers_;
  std::vector<std::int64_t> results_;
  std::map<std::tuple<State, std::uint64_t, std::int64_t>, std::optional<State>> answers_;
};

}  // namespace

std::optional<Contradiction> judge_by_specification(IdleChildren& children,
                                                    std::span<const Operation> history) {
  std::unique_ptr<Conversation> child = children.borrow();
  HostedSpecification specification(*child, history);
  try {
    child->ask() += "{\"type\":\"history\"}\n";
    child->answer({});
    std::optional<Contradiction> found = find_contradiction(specification.timed, specification);
    children.give_back(std::move(child));
    return found;
  } catch (const Contradiction& misfit) {
    children.give_back(std::move(child));
    return misfit;
  } catch (const HostFailure& failure) {
    // An operation of the wrong shape is the usual reason, and must never count as valid.
    Contradiction broken{fmt::format("the checker broke on these outputs: {}", failure.what())};
    if (specification.latest) broken.operations.push_back(*specification.latest);
    return broken;
  }
}

}  // namespace locus
