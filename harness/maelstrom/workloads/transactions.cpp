#include <algorithm>
#include <deque>
#include <map>

#include "locus/harness/maelstrom/workloads/workload.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/histories/transactions.hpp"

namespace locus::maelstrom {
namespace {

/// Reads of a key mostly begin alike, and so share their memory.
class ListStore {
 public:
  std::span<const std::int64_t> keep(std::int64_t key, std::span<const std::int64_t> list) {
    std::vector<std::int64_t>*& kept = latest_[key];
    if (kept == nullptr || list.size() > kept->capacity() || !agree(*kept, list)) {
      kept = &all_.emplace_back();
      kept->reserve(2 * list.size());
    }
    for (std::size_t i = kept->size(); i < list.size(); ++i) kept->push_back(list[i]);
    return std::span(*kept).first(list.size());
  }

 private:
  static bool agree(std::span<const std::int64_t> one, std::span<const std::int64_t> other) {
    const std::size_t common = std::min(one.size(), other.size());
    return std::ranges::equal(one.first(common), other.first(common));
  }

  /// None outgrows its capacity, so their elements never move.
  std::deque<std::vector<std::int64_t>> all_;
  std::map<std::int64_t, std::vector<std::int64_t>*> latest_;
};

class Transactions final : public Workload {
 public:
  explicit Transactions(const WorkloadOptions& options)
      : has_lists_(options.name == "txn-list-append"),
        keys_(options.key_count, options.writes_per_key, 4),
        longest_(options.longest_transaction),
        isolation_(*options.isolation) {}

  Body request(std::uint32_t /*client*/, Random& random) override {
    Body steps = Body::array();
    for (std::uint64_t left = 1 + random.below(longest_); left > 0; --left) {
      if (random.chance(0.5)) {
        steps.push_back(Body::array({"r", keys_.pick(random), nullptr}));
      } else {
        const KeyPool::Use use = keys_.use(random);
        steps.push_back(Body::array({has_lists_ ? "append" : "w", use.key, use.number}));
      }
    }
    return {{"type", "txn"}, {"txn", steps}};
  }

  void record(const Exchange& exchange) override {
    const Body& asked = exchange.request["txn"];
    const Body& done =
        exchange.is_ok() ? collection_in(exchange.reply, "txn", Body::value_t::array) : asked;
    histories::Transaction transaction{.call = exchange.call, .client = exchange.client};
    transaction.accesses.reserve(asked.size());
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const bool is_write = asked[i][0] != "r";
      if (done.size() != asked.size() || !done[i].is_array() || done[i].size() != 3 ||
          done[i][0] != asked[i][0] || done[i][1] != asked[i][1] ||
          (is_write && done[i][2] != asked[i][2])) {
        throw CheckFailure("its txn must repeat the request's, with only the reads filled in");
      }
      histories::Access access{is_write, asked[i][1].get<std::int64_t>()};
      if (const Body& value = (is_write ? asked : done)[i][2]; !value.is_null())
        fill(access, value);
      transaction.accesses.push_back(access);
    }
    history_.push_back(std::move(transaction));
  }

  histories::Verdict judge(Monitor& monitor) override {
    using enum histories::Values;
    return histories::check_transactions(history_, has_lists_ ? lists : registers, isolation_,
                                         monitor);
  }

 private:
  void fill(histories::Access& access, const Body& value) {
    // Nobody writes 0.
    const auto number = [](const Body& item) { return whole_number(item).value_or(0); };
    if (access.is_write || !has_lists_) {
      access.value = number(value);
      return;
    }
    if (!value.is_array()) throw CheckFailure("its reads must give lists, or null");
    if (value.empty()) return;
    std::vector<std::int64_t> list(value.size());
    std::ranges::transform(value, list.begin(), number);
    access.list = lists_.keep(access.key, list);
    access.value = list.back();
  }

  bool has_lists_;
  KeyPool keys_;
  std::uint64_t longest_;
  histories::Isolation isolation_;
  ListStore lists_;
  std::vector<histories::Transaction> history_;
};

}  // namespace

std::unique_ptr<Workload> transaction_workload(const WorkloadOptions& options) {
  return std::make_unique<Transactions>(options);
}

}  // namespace locus::maelstrom
