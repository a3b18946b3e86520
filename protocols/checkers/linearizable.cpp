#include "locus/protocols/checkers/linearizable.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using histories::TimedOperation;

struct Method {
  std::string_view name;
  StoredValue::Kind kind;
  std::string_view usage;
  /// Beside the key.
  std::size_t arguments;
};

constexpr std::array<Method, 3> register_methods{
    {{"write", StoredValue::Kind::write, "write(v)", 1},
     {"read", StoredValue::Kind::read, "read()", 0},
     {"cas", StoredValue::Kind::swap, "cas(old, new)", 2}}};
constexpr std::array<Method, 4> store_methods{
    {{"put", StoredValue::Kind::write, "put(k, v)", 1},
     {"get", StoredValue::Kind::read, "get(k)", 0},
     {"append", StoredValue::Kind::append, "append(k, text)", 1},
     {"cas", StoredValue::Kind::swap, "cas(k, old, new)", 2}}};

class Linearizable final : public Checker, public MayJudgeOperations {
 public:
  explicit Linearizable(bool has_keys) : has_keys_(has_keys) {}

  Duties duties() const override { return {}; }
  std::unique_ptr<Inspector> inspect() const override { return std::make_unique<Blind>(); }
  bool judges_operations() const override { return true; }

  /// A store is linearizable if each of its keys is.
  std::optional<Contradiction> judge(std::span<const Operation> history) const override {
    TextNumbers keys;
    std::vector<std::vector<std::size_t>> by_key;
    for (std::size_t place = 0; place < history.size(); ++place) {
      const Operation& it = history[place];
      if (auto objection = objection_to(it)) return Contradiction{std::move(*objection), {place}};
      const auto key =
          static_cast<std::size_t>(keys(has_keys_ ? to_json_text(it.arguments[0]) : ""));
      by_key.resize(std::max(by_key.size(), key + 1));
      by_key[key].push_back(place);
    }
    std::exception_ptr doubt;
    for (const std::vector<std::size_t>& places : by_key) {
      try {
        if (auto found = judge_key(history, places)) return found;
      } catch (const Refusal&) {
        // Another key may still settle it, but few are worth such a search.
        if (std::exchange(doubt, std::current_exception())) throw;
      }
    }
    if (doubt) std::rethrow_exception(doubt);
    return std::nullopt;
  }

 private:
  struct Blind final : Inspector {
    Complaint check(const Scene& /*scene*/) override { return std::nullopt; }
    Complaint invariant(const Scene& /*scene*/) override { return std::nullopt; }
    Measures measure(const Scene& /*scene*/) override { return {}; }
  };

  std::span<const Method> methods() const {
    return has_keys_ ? std::span<const Method>(store_methods) : register_methods;
  }

  std::optional<std::string> objection_to(const Operation& it) const {
    const auto method = std::ranges::find(methods(), it.name, &Method::name);
    if (method == methods().end() ||
        it.arguments.size() != method->arguments + (has_keys_ ? 1 : 0)) {
      std::vector<std::string> usages;
      for (const Method& known : methods()) usages.emplace_back(known.usage);
      return fmt::format("{} has only {}", has_keys_ ? "a key-value store" : "a register",
                         join(usages, ", "));
    }
    if (method->kind == StoredValue::Kind::append &&
        !to_json_text(it.arguments[1]).starts_with('"'))
      return "only a text can be appended";
    if (method->kind == StoredValue::Kind::swap && it.result && !truth_of(*it.result))
      return "the response to cas must be True or False";
    return std::nullopt;
  }

  static std::optional<bool> truth_of(const Output& result) {
    const std::string text = to_json_text(result);
    if (text == "true" || text == "1") return true;
    return text == "false" || text == "0" ? std::optional(false) : std::nullopt;
  }

  std::optional<Contradiction> judge_key(std::span<const Operation> history,
                                         std::span<const std::size_t> places) const {
    using enum StoredValue::Kind;
    TextNumbers numbers;
    StoredValue value(numbers);
    std::vector<TimedOperation> timed;
    for (const std::size_t place : places) {
      const Operation& it = history[place];
      TimedOperation& entry = timed.emplace_back(timed_operation(it, timed.size(), numbers));
      StoredValue::Kind kind = std::ranges::find(methods(), it.name, &Method::name)->kind;
      if (kind == swap && it.result && !*truth_of(*it.result)) kind = mismatch;
      if (kind == swap || kind == mismatch) {
        entry.saw = numbers(to_json_text(it.arguments.end()[-2]));
      } else if (kind != read) {
        entry.saw = TimedOperation::nothing;
      }
      value.add({kind, entry.saw, entry.wrote});
      entry.only_looks = kind == read || kind == mismatch;
      if (entry.only_looks) entry.wrote = TimedOperation::nothing;
      if (kind == mismatch) entry.saw = TimedOperation::nothing;
    }
    for (TimedOperation& it : timed) {
      it.is_blind = value.is_blind(it.call.id);
      if (it.saw != TimedOperation::nothing) it.lineage = value.lineage_of(it.saw);
    }
    std::optional<Contradiction> found = find_contradiction(timed, value);
    if (!found) return found;
    for (std::size_t& id : found->operations) id = places[id];
    return found;
  }

  bool has_keys_;
};

}  // namespace

TimedOperation timed_operation(const Operation& operation, std::size_t place,
                               TextNumbers& numbers) {
  std::string request = operation.name;
  for (const Output& argument : operation.arguments) {
    const auto* text = std::get_if<std::string>(&argument);
    request += '\n' + (text != nullptr ? *text : to_json_text(argument));
  }
  using enum histories::Outcome;
  return {
      .call = {place, operation.start.moment, operation.end.moment,
               operation.result ? ok : unknown},
      .client = operation.vertex,
      .start_place = operation.start.place,
      .end_place = operation.end.place,
      .request = static_cast<std::uint64_t>(numbers(std::move(request))),
      .saw = operation.result ? numbers(to_json_text(*operation.result)) : TimedOperation::nothing,
      .wrote = operation.arguments.empty() ? TimedOperation::nothing
                                           : numbers(to_json_text(operation.arguments.back()))};
}

std::optional<Contradiction> find_contradiction(std::span<const TimedOperation> history,
                                                histories::Specification& specification) {
  const std::uint64_t effort = 50'000'000 + 2000 * history.size();
  histories::Verdict verdict = histories::check_linearizable(history, specification, effort);
  if (!verdict.doubt.empty())
    throw Refusal("cannot tell if the run is linearizable: {}", verdict.doubt);
  if (verdict.anomalies.empty()) return std::nullopt;
  return Contradiction{"not linearizable: " + verdict.anomalies[0].explanation,
                       std::move(verdict.anomalies[0].operations)};
}

std::shared_ptr<const Checker> linearizable_checker(const Spec& spec) {
  const std::string object = lower_case(trim(spec.argument()));
  if (object != "register" && object != "kv") {
    throw InputError(
        "--check: write linearizable:register or linearizable:kv; for another object, "
        "name a file that has a class Specification");
  }
  return std::make_shared<Linearizable>(object == "kv");
}

}  // namespace locus
