#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "locus/harness/maelstrom/messages/message.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/histories/isolation.hpp"
#include "locus/models/histories/verdict.hpp"

namespace locus::maelstrom {

struct WorkloadOptions {
  std::string name;
  /// How many keys are in use at a time.
  std::size_t key_count = 1;
  std::uint64_t writes_per_key = 16;
  std::uint64_t longest_transaction = 4;
  /// Only for transactions.
  std::optional<histories::Isolation> isolation;
  /// Some fault kills or stops a node's process, which excuses its silence.
  bool stops_nodes = false;
  /// Each node's neighbours, by name.
  Body topology;
};

/// An operation that has ended.
struct Exchange {
  histories::Call call;
  std::uint32_t client = 0;
  bool is_final = false;
  const Body& request;
  /// Null if there was none.
  const Body& reply;

  bool is_ok() const { return call.outcome == histories::Outcome::ok; }
  /// Whether the reply is this error.
  bool has_code(int code) const { return !is_ok() && whole_number(member(reply, "code")) == code; }
};

/// What clients ask, and what the answers must satisfy. It keeps only what its checker needs.
class Workload {
 public:
  virtual ~Workload() = default;

  /// What each node is told after `init`, or null.
  virtual Body greeting() const { return {}; }
  virtual Body request(std::uint32_t client, Random& random) = 0;
  /// Whether each node is questioned once more, after the faults have ended.
  virtual bool has_final_reads() const { return false; }
  /// The next such question, after so many answers, or null.
  virtual Body final_request(std::uint32_t /*client*/, std::size_t answered) {
    return answered == 0 ? Body{{"type", "read"}} : Body();
  }
  /// Whether the answer to the last such question lacked what may yet come, and had nothing new.
  virtual bool is_kept_waiting(std::uint32_t /*client*/) const { return false; }
  /// Throws a CheckFailure that says what a malformed reply lacks.
  virtual void record(const Exchange& exchange) = 0;
  virtual histories::Verdict judge(Monitor& monitor) = 0;
  /// After judge(): how long each element took to show in every read.
  virtual std::vector<std::int64_t> stable_latencies() const { return {}; }
};

std::vector<std::string> workload_names();
std::unique_ptr<Workload> make_workload(const WorkloadOptions& options);

/// Throws a CheckFailure if a reply that is no error has a member that Maelstrom would not take.
void reject_strange_members(std::string_view workload, const Body& reply);

// For workloads. These throw a CheckFailure if the reply has no such member.
const Body& any_in(const Body& reply, const char* key);
std::int64_t integer_in(const Body& reply, const char* key);
/// Null counts as empty, since that is how Go writes an empty list or map.
const Body& collection_in(const Body& reply, const char* key, Body::value_t type);

/// Adds one key's verdict to that of the whole.
void merge_verdict(histories::Verdict& whole, const histories::Verdict& part, std::string_view key);

/// The keys in use. Each gives way to a fresh one after so many uses, which keeps its history
/// short.
class KeyPool {
 public:
  struct Use {
    std::int64_t key;
    /// From 1 on.
    std::int64_t number;
  };

  /// Half of all choices are among the first `busy` keys, so that operations meet however many
  /// there are.
  KeyPool(std::size_t count, std::uint64_t uses, std::size_t busy);

  const std::vector<std::int64_t>& keys() const { return keys_; }
  std::int64_t pick(Random& random) const { return keys_[pick_slot(random)]; }
  Use use(Random& random);

 private:
  std::size_t pick_slot(Random& random) const;

  std::size_t busy_;
  std::vector<std::int64_t> keys_;
  std::vector<std::uint64_t> used_;
  std::uint64_t uses_;
  std::int64_t fresh_ = 0;
};

}  // namespace locus::maelstrom
