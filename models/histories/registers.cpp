#include "locus/models/histories/registers.hpp"

#include <map>
#include <tuple>

#include "locus/models/histories/linearizability.hpp"

namespace locus::histories {
namespace {

using Kind = RegisterOperation::Kind;

class Register final : public Specification {
 public:
  explicit Register(std::span<const RegisterOperation> history) : history_(history) {}

  State first_state() const override { return no_value; }
  std::optional<State> after(State value, std::size_t id, bool /*minds_result*/) override {
    const RegisterOperation& it = history_[id];
    if (it.kind != Kind::write && (value == it.expected) == (it.kind == Kind::mismatch))
      return std::nullopt;
    return it.kind == Kind::write || it.kind == Kind::swap ? it.written : value;
  }

 private:
  std::span<const RegisterOperation> history_;
};

}  // namespace

Verdict check_register(std::span<const RegisterOperation> history, std::uint64_t effort) {
  std::vector<TimedOperation> timed;
  std::map<std::tuple<Kind, std::int64_t, std::int64_t>, std::uint64_t> requests;
  for (const auto& [call, kind, expected, written] : history) {
    const bool writes = kind == Kind::write || kind == Kind::swap;
    const std::int64_t saw =
        kind == Kind::read || kind == Kind::swap ? expected : TimedOperation::nothing;
    timed.push_back(
        {.call = {timed.size(), call.start, call.end, call.outcome},
         .only_looks = !writes,
         .request = requests.try_emplace({kind, saw, written}, requests.size()).first->second,
         .saw = saw,
         .wrote = writes ? written : TimedOperation::nothing});
  }
  Register specification(history);
  Verdict verdict = check_linearizable(timed, specification, effort);
  for (Anomaly& anomaly : verdict.anomalies) {
    for (std::size_t& id : anomaly.operations) id = history[id].call.id;
  }
  return verdict;
}

}  // namespace locus::histories
