#include <algorithm>
#include <map>

#include "locus/harness/maelstrom/workloads/workload.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/histories/logs.hpp"

namespace locus::maelstrom {
namespace {

class Kafka final : public Workload {
 public:
  explicit Kafka(const WorkloadOptions& options)
      : keys_(options.key_count, options.writes_per_key, most_keys_asked) {}

  Body request(std::uint32_t client, Random& random) override {
    const double kind = random.uniform();
    if (kind < 0.45) {
      const KeyPool::Use use = keys_.use(random);
      const std::string key = std::to_string(use.key);
      sent_[key].count = use.number;
      return {{"type", "send"}, {"key", key}, {"msg", use.number}};
    }
    Consumer& consumer = consumers_[client];
    Body names = Body::array();
    Body offsets = Body::object();
    const std::vector<std::int64_t>& all = keys_.keys();
    for (std::size_t i = 0; i < std::min(all.size(), most_keys_asked); ++i) {
      const std::string key =
          std::to_string(all.size() > most_keys_asked ? keys_.pick(random) : all[i]);
      if (offsets.contains(key)) continue;
      names.push_back(key);
      offsets[key] = consumer.next[key];
    }
    if (kind > 0.9) return {{"type", "list_committed_offsets"}, {"keys", names}};
    if (kind > 0.75 && !consumer.uncommitted.empty()) {
      return {{"type", "commit_offsets"}, {"offsets", std::exchange(consumer.uncommitted, {})}};
    }
    return {{"type", "poll"}, {"offsets", offsets}};
  }

  bool has_final_reads() const override { return true; }

  /// Reads every log from its start, for as long as there is more or an acknowledged message is
  /// due.
  Body final_request(std::uint32_t client, std::size_t answered) override {
    Consumer& consumer = consumers_[client];
    Body offsets = Body::object();
    for (const auto& [key, sent] : sent_) {
      // A log that has more than was sent is wrong already, and may have no end.
      if (consumer.finally_polled[key] > sent.count) continue;
      if (answered == 0 || consumer.uncommitted.contains(key) || consumer.next[key] < sent.end) {
        offsets[key] = consumer.next[key];
      }
    }
    return offsets.empty() ? Body() : Body{{"type", "poll"}, {"offsets", offsets}};
  }

  bool is_kept_waiting(std::uint32_t client) const override {
    return consumers_.at(client).uncommitted.empty();
  }

  void record(const Exchange& exchange) override {
    const Body& asked = exchange.request;
    if (asked["type"] == "send") {
      const std::int64_t offset = exchange.is_ok() ? integer_in(exchange.reply, "offset") : 0;
      const auto key = asked["key"].get<std::string>();
      if (exchange.is_ok()) sent_[key].end = std::max(sent_[key].end, offset + 1);
      logs_[key].sends.push_back(
          {exchange.call, exchange.client, integer_in(asked, "msg"), offset});
    } else if (asked["type"] == "commit_offsets") {
      for (const auto& item : asked["offsets"].items()) {
        logs_[item.key()].commits.push_back({exchange.call, item.value().get<std::int64_t>()});
      }
    } else if (exchange.is_ok() && asked["type"] == "poll") {
      record_poll(exchange);
    } else if (exchange.is_ok()) {
      record_listing(exchange);
    }
  }

  histories::Verdict judge(Monitor& monitor) override {
    histories::Verdict verdict;
    for (auto& [key, log] : logs_) {
      monitor.check();
      log.was_drained = was_drained_;
      merge_verdict(verdict, histories::check_log(log), printable(key));
    }
    return verdict;
  }

 private:
  static constexpr std::size_t most_keys_asked = 8;

  struct Sent {
    std::int64_t count = 0;
    /// One past the highest offset that was acknowledged.
    std::int64_t end = 0;
  };
  struct Consumer {
    /// By key, where its next poll starts.
    std::map<std::string, std::int64_t> next;
    /// By key, the last offset that it has polled since it last committed.
    std::map<std::string, std::int64_t> uncommitted;
    /// By key, how many messages its final polls have had.
    std::map<std::string, std::int64_t> finally_polled;
  };

  void record_poll(const Exchange& exchange) {
    const Body& logs = collection_in(exchange.reply, "msgs", Body::value_t::object);
    Consumer& consumer = consumers_[exchange.client];
    if (exchange.is_final) consumer.uncommitted.clear();
    was_drained_ |= exchange.is_final;
    const Body& asked = exchange.request["offsets"];
    for (const auto& item : logs.items()) {
      const std::string& key = item.key();
      histories::LogHistory::Poll poll{exchange.call};
      const std::int64_t sent = sent_.contains(key) ? sent_[key].count : 0;
      for (const Body& pair : collection_in(logs, key.c_str(), Body::value_t::array)) {
        const auto offset =
            pair.is_array() && pair.size() == 2 ? whole_number(pair[0]) : std::nullopt;
        if (!offset) throw CheckFailure("its msgs must hold lists of [offset, message] pairs");
        // One more than was ever sent is enough to show what is wrong.
        if (std::ssize(poll.entries) > sent) break;
        poll.entries.push_back({*offset, whole_number(pair[1]).value_or(0)});
      }
      if (poll.entries.empty()) continue;
      // A key that was not asked for may start anywhere, and moves the client nowhere.
      poll.from = asked.value(key, poll.entries[0].offset);
      if (asked.contains(key)) {
        consumer.uncommitted[key] = poll.entries.back().offset;
        consumer.next[key] = poll.entries.back().offset + 1;
        if (exchange.is_final) consumer.finally_polled[key] += std::ssize(poll.entries);
      }
      logs_[key].polls.push_back(std::move(poll));
    }
  }

  /// The client goes on from there, as one does that takes over from another.
  void record_listing(const Exchange& exchange) {
    const Body& offsets = collection_in(exchange.reply, "offsets", Body::value_t::object);
    for (const Body& name : exchange.request["keys"]) {
      const auto key = name.get<std::string>();
      const std::int64_t offset = offsets.contains(key) ? integer_in(offsets, key.c_str()) : 0;
      consumers_[exchange.client].next[key] = std::max<std::int64_t>(offset, 0);
      logs_[key].listings.push_back({exchange.call, offset});
    }
  }

  KeyPool keys_;
  std::map<std::string, Sent> sent_;
  std::map<std::uint32_t, Consumer> consumers_;
  std::map<std::string, histories::LogHistory> logs_;
  bool was_drained_ = false;
};

}  // namespace

std::unique_ptr<Workload> kafka_workload(const WorkloadOptions& options) {
  return std::make_unique<Kafka>(options);
}

}  // namespace locus::maelstrom
