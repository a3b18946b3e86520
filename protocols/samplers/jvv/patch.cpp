#include "locus/protocols/samplers/jvv/patch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_set>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/models/gibbs/model_builder.hpp"

namespace locus {
namespace {

constexpr EliminationOptions ball_limits{.memory = std::uint64_t{64} << 20U, .seconds = 1};
constexpr double most_rim_states = 65'536;

std::vector<double> read_weights(MessageReader& reader, std::size_t count) {
  std::vector<double> weights(count);
  for (double& weight : weights) {
    weight = reader.get_real();
    if (std::isnan(weight) || weight > 0) weight = 0;
  }
  return weights;
}

TableIndex add_logs(ModelBuilder& builder, std::vector<Value> domains,
                    const std::vector<double>& logs) {
  std::vector<Weight> weights(logs.size());
  std::ranges::transform(logs, weights.begin(), Weight::from_log);
  const bool is_agreement = domains.size() == 2 && logs.size() == 2;
  return builder.add_table(is_agreement ? Table::agreement(domains[0], weights[1], weights[0])
                                        : Table::dense(std::move(domains), std::move(weights)));
}

std::optional<Variable> place_in(const std::vector<Variable>& sorted, Variable v) {
  const auto found = std::ranges::lower_bound(sorted, v);
  if (found == sorted.end() || *found != v) return std::nullopt;
  return static_cast<Variable>(found - sorted.begin());
}

}  // namespace

SiteRecord SiteRecord::of(const LocalModel& model, Variable v, std::uint32_t rank, Value origin) {
  const Site site = model.site(v);
  const std::size_t domain = model.model().largest_domain();
  const auto scaled = [](const Table& table, std::size_t entry) {
    return table.log_weight(entry) - table.log_max();
  };
  SiteRecord record{v, rank, origin, std::vector<double>(domain, log_zero), {}};
  for (Value own = 0; own < site.domain(); ++own) record.unary[own] = scaled(site.unary(), own);
  for (const Term& term : site.terms()) {
    const Table& table = site.table(term);
    Link& link = record.links.emplace_back();
    link.other = model.graph().neighbours(v)[term.peers];
    if (table.kind() == Table::Kind::agreement) {
      link.weights = {scaled(table, 0), scaled(table, 1)};
      continue;
    }
    link.weights.resize(domain * domain);
    for (Value own = 0; own < site.domain(); ++own) {
      for (Value other = 0; other < site.domain_at(term.peers); ++other) {
        link.weights[own * domain + other] =
            scaled(table, term.position == 0 ? table.pair_entry(own, other)
                                             : table.pair_entry(other, own));
      }
    }
  }
  return record;
}

Message SiteRecord::write(Variable count) const {
  Message message;
  message.put_below(id, count).put_below(rank, count).put_below(origin, unary.size());
  for (const double weight : unary) message.put_real(weight);
  for (const Link& link : links) {
    message.put_below(link.other, count).put_flag(link.weights.size() == 2);
    for (const double weight : link.weights) message.put_real(weight);
  }
  return message;
}

SiteRecord SiteRecord::read(const Message& message, Variable count, Value domain) {
  MessageReader reader(message);
  SiteRecord record;
  record.id = static_cast<Variable>(reader.get_below(count));
  record.rank = static_cast<std::uint32_t>(reader.get_below(count));
  record.origin = static_cast<Value>(reader.get_below(domain));
  record.unary = read_weights(reader, domain);
  while (reader.bits_left() > 0) {
    Link& link = record.links.emplace_back();
    link.other = static_cast<Variable>(reader.get_below(count));
    link.weights = read_weights(reader, reader.get_flag() ? 2 : std::size_t{domain} * domain);
  }
  return record;
}

bool SiteRecord::always_has_a_value() const {
  std::vector<bool> is_safe(unary.size(), true);
  auto spare = std::ssize(unary) - std::ranges::count(unary, log_zero);
  for (const Link& link : links) {
    std::ptrdiff_t most_barred = 0;
    for (Value other = 0; other < unary.size(); ++other) {
      std::ptrdiff_t barred = 0;
      for (Value own = 0; own < unary.size(); ++own) {
        if (unary[own] == log_zero || weight(link, own, other) != log_zero) continue;
        is_safe[own] = false;
        ++barred;
      }
      most_barred = std::max(most_barred, barred);
    }
    spare -= most_barred;
  }
  for (Value own = 0; own < unary.size(); ++own) {
    if (is_safe[own] && unary[own] != log_zero) return true;
  }
  return spare > 0;
}

void Patch::add(SiteRecord record) {
  if (records_.contains(record.id)) return;
  clusters_[record.rank].push_back(record.id);
  records_.emplace(Variable{record.id}, std::move(record));
}

const SiteRecord* Patch::find(Variable v) const {
  const auto found = records_.find(v);
  return found == records_.end() ? nullptr : &found->second;
}

Value Patch::value_of(Variable v, const NewValues& values) const {
  const auto found = values.find(v);
  return found == values.end() ? records_.at(v).origin : found->second;
}

Patch::Variables Patch::ball(std::uint32_t rank, std::uint32_t radius,
                             std::uint32_t first_rank) const {
  Variables reached = clusters_.at(rank);
  std::unordered_set<Variable> seen(reached.begin(), reached.end());
  for (std::size_t next = 0; radius > 0 && next < reached.size(); --radius) {
    for (const std::size_t end = reached.size(); next < end; ++next) {
      for (const SiteRecord::Link& link : records_.at(reached[next]).links) {
        if (find(link.other) != nullptr && seen.insert(link.other).second)
          reached.push_back(link.other);
      }
    }
  }
  std::erase_if(reached, [&](Variable v) { return records_.at(v).rank < first_rank; });
  std::ranges::sort(reached);
  return reached;
}

Model Patch::ball_model(std::uint32_t rank, std::uint32_t first_free,
                        const NewValues& values) const {
  const Variables free = ball(rank, radius_, first_free);
  const auto q = static_cast<Value>(records_.begin()->second.unary.size());
  ModelBuilder builder(static_cast<Variable>(free.size()), q);
  for (Variable i = 0; i < free.size(); ++i) {
    const SiteRecord& record = records_.at(free[i]);
    std::vector<double> unary = record.unary;
    for (const SiteRecord::Link& link : record.links) {
      if (const auto other = place_in(free, link.other); other && *other > i) {
        builder.add_factor({i, *other}, add_logs(builder, {q, q}, link.weights));
      }
      if (const SiteRecord* other = find(link.other); other == nullptr || other->rank >= first_free)
        continue;
      const Value held = value_of(link.other, values);
      for (Value own = 0; own < q; ++own) unary[own] += record.weight(link, own, held);
    }
    builder.add_factor({i}, add_logs(builder, {q}, unary));
  }
  return std::move(builder).build();
}

/// For each assignment of the rim, the weight of the part, up to one factor for all. The links to
/// the rim's variables past `last_rank` are left out.
std::vector<double> Patch::rim_law(const Variables& part, const Variables& rim,
                                   std::uint32_t last_rank) const {
  const auto q = static_cast<Value>(records_.at(part[0]).unary.size());
  const auto first = static_cast<Variable>(rim.size());
  ModelBuilder builder(static_cast<Variable>(first + part.size()), q);
  Variables scope(first);
  std::iota(scope.begin(), scope.end(), 0);
  // A factor of ones, for the sake of its marginal.
  builder.add_weights(scope, std::vector<double>(dense_size(std::vector<Value>(first, q)), 1));
  for (Variable i = 0; i < part.size(); ++i) {
    const SiteRecord& record = records_.at(part[i]);
    builder.add_factor({first + i}, add_logs(builder, {q}, record.unary));
    for (const SiteRecord::Link& link : record.links) {
      const auto inner = place_in(part, link.other);
      if (inner ? *inner < i : records_.at(link.other).rank > last_rank) continue;
      const auto other =
          inner ? first + *inner
                : static_cast<Variable>(std::ranges::find(rim, link.other) - rim.begin());
      builder.add_factor({first + i, other}, add_logs(builder, {q, q}, link.weights));
    }
  }
  const Model model = std::move(builder).build();
  return Elimination(model).marginals_with_factors(ball_limits).factors[0];
}

/// The values beyond the ball multiply the weight of this part of it by some factor. The error is
/// at most by how much that factor varies with the cluster's values.
double Patch::error_through(const Variables& part, std::uint32_t rank) const {
  std::set<Variable> own;
  std::set<Variable> others;
  bool leads_outside = false;
  for (const Variable v : part) {
    for (const SiteRecord::Link& link : records_.at(v).links) {
      if (place_in(part, link.other)) continue;
      (records_.at(link.other).rank == rank ? own : others).insert(link.other);
      leads_outside = leads_outside || records_.at(link.other).rank > rank;
    }
  }
  if (own.empty() || !leads_outside) return 0;
  Variables rim(others.begin(), others.end());
  rim.insert(rim.end(), own.begin(), own.end());
  const std::size_t q = records_.at(part[0]).unary.size();
  if (std::pow(q, rim.size()) > most_rim_states)
    throw Refusal("its rim has {} variables", rim.size());
  const std::vector<double> bounded = rim_law(part, rim, ~0U);
  const std::vector<double> free = rim_law(part, rim, rank);
  const std::size_t block = dense_size(std::vector<Value>(own.size(), static_cast<Value>(q)));
  double worst = 0;
  for (std::size_t first = 0; first < free.size(); first += block) {
    std::array<double, 2> range{-log_zero, log_zero};
    for (std::size_t entry = first; entry < first + block; ++entry) {
      if (std::min(bounded[entry], free[entry]) < 1e-280) return -log_zero;
      const double gain = std::log(bounded[entry] / free[entry]);
      range = {std::min(range[0], gain), std::max(range[1], gain)};
    }
    worst = std::max(worst, range[1] - range[0]);
  }
  return worst;
}

double Patch::error(std::uint32_t rank) const {
  const Variables around = ball(rank, radius_, rank + 1);
  std::set<Variable> left(around.begin(), around.end());
  double sum = 0;
  while (!left.empty()) {
    Variables part{left.extract(left.begin()).value()};
    for (std::size_t next = 0; next < part.size(); ++next) {
      for (const SiteRecord::Link& link : records_.at(part[next]).links) {
        if (left.erase(link.other) > 0) part.push_back(link.other);
      }
    }
    std::ranges::sort(part);
    sum += error_through(part, rank);
  }
  return sum;
}

void Patch::require_narrow(std::uint32_t rank) const {
  for (const std::uint32_t first_free : {rank, rank + 1}) {
    const Model model = ball_model(rank, first_free, {});
    if (!Elimination(model).fits(Goal::samples, ball_limits))
      throw Refusal("it is too wide to eliminate");
  }
}

void Patch::mend(const SiteRecord& record, NewValues& values, NewValues& changes) const {
  const auto fits = [&](Value own) {
    return record.unary[own] != log_zero &&
           std::ranges::all_of(record.links, [&](const auto& link) {
             return find(link.other) == nullptr ||
                    record.weight(link, own, value_of(link.other, values)) != log_zero;
           });
  };
  if (fits(value_of(record.id, values))) return;
  Value own = 0;
  while (own + 1 < record.unary.size() && !fits(own)) ++own;
  changes[record.id] = values[record.id] = own;
}

// A cluster's own factors are in both the weight and the estimate. What is left of their ratio is,
// for each cluster, its ball's Z before it is drawn over that after.
Patch::Move Patch::move(std::uint32_t rank, const NewValues& before, Random& random) const {
  const Variables free = ball(rank, radius_, rank);
  const Model model = ball_model(rank, rank, before);
  const State drawn = Elimination(model).sampler(ball_limits).sample(random.bits(), 0);
  Move result;
  NewValues after = before;
  for (const Variable v : clusters_.at(rank))
    result.changes[v] = after[v] = drawn[*place_in(free, v)];
  for (const Variable v : ball(rank, 1, rank + 1)) mend(records_.at(v), after, result.changes);

  std::set<std::uint32_t> affected;
  for (const Variable v : ball(rank, radius_ + 2, rank)) affected.insert(records_.at(v).rank);
  const auto gain = [&](std::uint32_t cluster, std::uint32_t first_free) {
    const auto log_z = [&](const NewValues& values) {
      const Model given = ball_model(cluster, first_free, values);
      return given.variable_count() == 0 ? 0 : Elimination(given).log_z(ball_limits);
    };
    return log_z(after) - log_z(before);
  };
  for (const std::uint32_t cluster : affected) {
    result.log_ratio += (cluster == rank ? 0 : gain(cluster, cluster)) - gain(cluster, cluster + 1);
  }
  return result;
}

}  // namespace locus
