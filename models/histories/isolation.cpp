#include "locus/models/histories/isolation.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::histories {
namespace {

struct ConsistencyModel {
  /// With spaces between them.
  std::string_view names;
  Cycles cycles = Cycles::none;
  Order order = Order::data;
  bool forbids_internal = false;
  bool forbids_lost_updates = false;
  bool forbids_more = false;
};

const std::vector<ConsistencyModel>& consistency_models() {
  using enum Cycles;
  using enum Order;
  // clang-format off
  static const std::vector<ConsistencyModel> models{
    {"read-uncommitted PL-1", writes},
    {"strong-session-read-uncommitted strong-session-PL-1", writes, process},
    {"strong-read-uncommitted strong-PL-1", writes, realtime},
    {"read-committed PL-2", reads},
    {"strong-session-read-committed strong-session-PL-2", reads, process},
    {"strong-read-committed strong-PL-2", reads, realtime},
    {"monotonic-atomic-view monotonic-view PL-2L monotonic-snapshot-read PL-MSR", reads, data, false, false, true},
    {"cursor-stability PL-CS", reads, data, false, true},
    {"read-atomic causal-cerone prefix", reads, data, true, false, true},
    {"update-atomic parallel-snapshot-isolation", reads, data, true, true, true},
    {"consistent-view PL-2+", single, data, false, true},
    {"forward-consistent-view PL-FCV update-serializable PL-3U", single, data, false, true, true},
    {"snapshot-isolation PL-SI", nonadjacent, data, true, true},
    {"strong-session-snapshot-isolation", nonadjacent, process, true, true},
    {"strong-snapshot-isolation", nonadjacent, realtime, true, true},
    {"repeatable-read PL-2.99", all, data, false, true},
    {"serializable conflict-serializable view-serializable 1SR PL-3", all, data, true, true},
    {"strong-session-serializable session-serializable", all, process, true, true},
    {"strict-serializable strong-serializable PL-SS", all, realtime, true, true},
    {"linearizable sequential causal PRAM writes-follow-reads monotonic-reads monotonic-writes read-your-writes"},
  };
  // clang-format on
  return models;
}

const ConsistencyModel& find_consistency_model(std::string_view name) {
  std::vector<std::string> known;
  for (const ConsistencyModel& model : consistency_models()) {
    for (const std::string_view other : split(model.names, ' ')) {
      if (other == name) return model;
      known.emplace_back(other);
    }
  }
  throw InputError("{} is no consistency model{}", in_quotes(name), suggestion(name, known));
}

}  // namespace

Isolation parse_isolation(std::string_view models) {
  Isolation isolation;
  for (const std::string_view part : split(models, ',')) {
    const std::string_view name = trim(part);
    const ConsistencyModel& model = find_consistency_model(name);
    if (model.cycles == Cycles::none) {
      throw InputError(
          "{} is about single operations, and Maelstrom passes any transactions under it; give a "
          "model of transactions, such as strict-serializable",
          name);
    }
    for (const Order order : {Order::data, model.order}) {
      Cycles& cycles = isolation.cycles.at(static_cast<std::size_t>(order));
      cycles = std::max(cycles, model.cycles);
    }
    isolation.forbids_internal |= model.forbids_internal;
    isolation.forbids_lost_updates |= model.forbids_lost_updates;
    if (model.forbids_more) isolation.partly_checked.emplace_back(name);
  }
  return isolation;
}

std::string cycle_name(Cycles kind, Order order) {
  constexpr std::array kinds{"", "G0", "G1c", "G-single", "G-nonadjacent", "G2"};
  constexpr std::array orders{"", "-process", "-realtime"};
  return std::string(kinds.at(static_cast<std::size_t>(kind))) +
         orders.at(static_cast<std::size_t>(order));
}

std::vector<std::string> forbidden_by(const Isolation& isolation) {
  std::vector<std::string> names;
  if (isolation.forbids_dirty_reads()) names = {"G1a", "G1b"};
  if (isolation.forbids_internal) names.emplace_back("internal");
  if (isolation.forbids_lost_updates) names.emplace_back("lost-update");
  for (int kind = 1; kind <= static_cast<int>(isolation.cycles_with(Order::data)); ++kind) {
    names.push_back(cycle_name(static_cast<Cycles>(kind), Order::data));
  }
  for (const Order order : {Order::process, Order::realtime}) {
    if (isolation.cycles_with(order) == Cycles::none) continue;
    names.push_back(cycle_name(isolation.cycles_with(order), order));
  }
  return names;
}

}  // namespace locus::histories
