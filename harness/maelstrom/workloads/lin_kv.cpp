#include <algorithm>
#include <map>
#include <utility>

#include "locus/harness/maelstrom/workloads/workload.hpp"
#include "locus/models/histories/registers.hpp"

namespace locus::maelstrom {
namespace {

class LinKv final : public Workload {
 public:
  explicit LinKv(const WorkloadOptions& options)
      : keys_(options.key_count, operations_per_key, options.key_count) {}

  Body request(std::uint32_t /*client*/, Random& random) override {
    const std::int64_t key = keys_.use(random).key;
    const double kind = random.uniform();
    const std::uint64_t value = random.below(values);
    if (kind < 0.4) return {{"type", "read"}, {"key", key}};
    const std::uint64_t last = std::exchange(last_written_[key], value);
    if (kind < 0.7) return {{"type", "write"}, {"key", key}, {"value", value}};
    // A fair guess, so that even a short test has a swap that succeeds.
    const std::uint64_t from = random.chance(0.5) ? last : random.below(values);
    if (from != last) last_written_[key] = last;
    return {{"type", "cas"}, {"key", key}, {"from", from}, {"to", value}};
  }

  void record(const Exchange& exchange) override {
    using enum histories::RegisterOperation::Kind;
    const Body& asked = exchange.request;
    histories::RegisterOperation operation{.call = exchange.call};
    // These two errors say what the register held, so they must fit the order too.
    const bool is_missing = exchange.has_code(key_does_not_exist);
    if (asked["type"] == "write") {
      operation.kind = write;
      operation.written = integer_in(asked, "value");
    } else if (asked["type"] == "cas") {
      const bool differs = is_missing || exchange.has_code(precondition_failed);
      if (differs) operation.call.outcome = histories::Outcome::ok;
      operation.kind = differs ? mismatch : swap;
      operation.expected = integer_in(asked, "from");
      operation.written = integer_in(asked, "to");
    } else if (is_missing) {
      operation.call.outcome = histories::Outcome::ok;
    } else if (exchange.is_ok() && !any_in(exchange.reply, "value").is_null()) {
      const std::int64_t value = whole_number(exchange.reply["value"]).value_or(never_written);
      operation.expected = value < 0 ? never_written : value;
    }
    registers_[integer_in(asked, "key")].push_back(operation);
  }

  histories::Verdict judge(Monitor& monitor) override {
    histories::Verdict verdict;
    std::uint64_t effort = 100'000'000;
    for (const auto& [key, history] : registers_) {
      monitor.check();
      const histories::Verdict part = histories::check_register(history, effort);
      merge_verdict(verdict, part, std::to_string(key));
      // Once the verdict cannot be "valid", the other keys are worth less time.
      if (part.anomaly_count > 0 || !part.doubt.empty()) {
        effort = std::max<std::uint64_t>(effort / 2, 100'000);
      }
    }
    return verdict;
  }

 private:
  static constexpr std::uint64_t operations_per_key = 40;
  static constexpr std::uint64_t values = 5;
  static constexpr std::int64_t never_written = values;

  KeyPool keys_;
  std::map<std::int64_t, std::uint64_t> last_written_;
  std::map<std::int64_t, std::vector<histories::RegisterOperation>> registers_;
};

}  // namespace

std::unique_ptr<Workload> lin_kv_workload(const WorkloadOptions& options) {
  return std::make_unique<LinKv>(options);
}

}  // namespace locus::maelstrom
