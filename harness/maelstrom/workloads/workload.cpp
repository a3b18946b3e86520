#include "locus/harness/maelstrom/workloads/workload.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {

// Each is defined beside its class.
std::unique_ptr<Workload> echo_workload(const WorkloadOptions& options);
std::unique_ptr<Workload> unique_ids_workload(const WorkloadOptions& options);
std::unique_ptr<Workload> set_workload(const WorkloadOptions& options);
std::unique_ptr<Workload> counter_workload(const WorkloadOptions& options);
std::unique_ptr<Workload> lin_kv_workload(const WorkloadOptions& options);
std::unique_ptr<Workload> kafka_workload(const WorkloadOptions& options);
std::unique_ptr<Workload> transaction_workload(const WorkloadOptions& options);

namespace {

struct WorkloadKind {
  std::string_view name;
  std::unique_ptr<Workload> (*make)(const WorkloadOptions&);
};

constexpr std::array<WorkloadKind, 10> workload_kinds{{{"echo", echo_workload},
                                                       {"unique-ids", unique_ids_workload},
                                                       {"broadcast", set_workload},
                                                       {"g-set", set_workload},
                                                       {"g-counter", counter_workload},
                                                       {"pn-counter", counter_workload},
                                                       {"lin-kv", lin_kv_workload},
                                                       {"kafka", kafka_workload},
                                                       {"txn-list-append", transaction_workload},
                                                       {"txn-rw-register", transaction_workload}}};

}  // namespace

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  names.reserve(workload_kinds.size());
  for (const WorkloadKind& kind : workload_kinds) names.emplace_back(kind.name);
  return names;
}

std::unique_ptr<Workload> make_workload(const WorkloadOptions& options) {
  return std::ranges::find(workload_kinds, options.name, &WorkloadKind::name)->make(options);
}

void reject_strange_members(std::string_view workload, const Body& reply) {
  static const std::map<std::string, std::string> results{
      {"echo_ok", "echo"},   {"generate_ok", "id"}, {"read_ok", "value"},
      {"send_ok", "offset"}, {"poll_ok", "msgs"},   {"list_committed_offsets_ok", "offsets"},
      {"txn_ok", "txn"}};
  const auto type = reply["type"].get<std::string>();
  std::set<std::string> allowed{"type", "msg_id", "in_reply_to"};
  if (workload == "broadcast" && type == "read_ok") {
    allowed.insert("messages");
  } else if (results.contains(type)) {
    allowed.insert(results.at(type));
  }
  for (const auto& item : reply.items()) {
    if (allowed.contains(item.key())) continue;
    throw CheckFailure("Maelstrom allows no {} in {}", in_quotes(item.key()), type);
  }
  if (reply.contains("msg_id")) integer_in(reply, "msg_id");
}

const Body& any_in(const Body& reply, const char* key) {
  if (!reply.contains(key)) throw CheckFailure("it has no {}", key);
  return reply[key];
}

std::int64_t integer_in(const Body& reply, const char* key) {
  if (const auto number = whole_number(any_in(reply, key))) return *number;
  throw CheckFailure("its {} must be a whole number, without a point or quotes", key);
}

const Body& collection_in(const Body& reply, const char* key, Body::value_t type) {
  const Body& value = any_in(reply, key);
  if (value.is_null() || value.type() == type) return value;
  throw CheckFailure("its {} must be an {}", key, Body(type).type_name());
}

void merge_verdict(histories::Verdict& whole, const histories::Verdict& part,
                   std::string_view key) {
  for (histories::Anomaly anomaly : part.anomalies) {
    anomaly.explanation = fmt::format("for key {}, {}", key, anomaly.explanation);
    whole.add(std::move(anomaly));
  }
  whole.anomaly_count += part.anomaly_count - part.anomalies.size();
  if (whole.doubt.empty() && !part.doubt.empty()) {
    whole.doubt = fmt::format("for key {}, {}", key, part.doubt);
  }
}

KeyPool::KeyPool(std::size_t count, std::uint64_t uses, std::size_t busy)
    : busy_(busy), keys_(count), used_(count), uses_(uses) {
  for (std::int64_t& key : keys_) key = fresh_++;
}

std::size_t KeyPool::pick_slot(Random& random) const {
  return random.below(keys_.size() > busy_ && random.chance(0.5) ? busy_ : keys_.size());
}

KeyPool::Use KeyPool::use(Random& random) {
  const std::size_t slot = pick_slot(random);
  const Use next{keys_[slot], static_cast<std::int64_t>(++used_[slot])};
  if (used_[slot] == uses_) {
    keys_[slot] = fresh_++;
    used_[slot] = 0;
  }
  return next;
}

}  // namespace locus::maelstrom
