#include "locus/protocols/samplers/repair/repair.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/samplers/rules/coin.hpp"

namespace locus {
namespace {

/// Given the values of the *open* vertices, all others always have the Gibbs distribution. A change
/// opens the vertices that it touches, which keeps that true at any moment.
///
/// In an even round each open vertex draws a value by its own weights, and tells its neighbours the
/// old and the new one. In the next they check their edges to it. One that fails opens both ends.
class Repairer {
 public:
  Repairer(const Local& local, const RepairSetup& setup)
      : setup_(setup),
        unary_(setup.model->unary(local.index())),
        value_(setup.start.empty() ? 0 : setup.start[local.index()]) {}

  void on_link_up(Round& /*round*/, Port /*port*/) { is_open_ = true; }
  void on_link_down(Round& /*round*/, Port /*port*/) { is_open_ = true; }

  void step(Round& round) {
    // Only a vertex that joins later has no part in the first sample.
    if (!std::exchange(has_started_, true)) is_open_ = round.number() > 0 || setup_.start.empty();
    round.number() % 2 == 0 ? draw(round) : check(round);
    if (round.number() >= setup_.last_round) return round.halt();
    if (!is_open_) round.sleep_until(setup_.last_round);
  }

  std::int64_t output() const { return std::int64_t{settles_in_} * max_domain + value_; }

 private:
  Value domain() const { return unary_.domain(0); }

  void draw(Round& round) {
    const bool has_failed = std::ranges::any_of(round.inbox(), &Message::operator bool);
    if (!std::exchange(is_open_, false) && !has_failed) return;
    std::vector<double> sums(domain());
    std::partial_sum(unary_.relatives().begin(), unary_.relatives().end(), sums.begin());
    const Value old = std::exchange(value_, pick(sums, round.random().bits()));
    settles_in_ = round.number() + 2;
    for (Port port = 0; port < round.degree(); ++port) {
      if (round.is_up(port))
        round.send(port, Message().put_below(old, domain()).put_below(value_, domain()));
    }
  }

  void check(Round& round) {
    for (Port port = 0; port < round.degree(); ++port) {
      if (!round.inbox()[port] || !round.is_up(port)) continue;
      MessageReader reader(round.inbox()[port]);
      const auto old = static_cast<Value>(reader.get_below(domain()));
      const auto fresh = static_cast<Value>(reader.get_below(domain()));
      const bool has_drawn = settles_in_ == round.number() + 1;
      if (round.random().chance(passing(old, fresh, has_drawn))) continue;
      is_open_ = true;
      round.send(port, Message::signal());
    }
  }

  double passing(Value old, Value fresh, bool has_drawn) const {
    const Table& table = setup_.model->tables()[0];
    const auto at = [&](Value other, Value own) {
      return table.log_weight(table.pair_entry(other, own));
    };
    const double weight = at(fresh, value_) - table.log_max();
    // Both ends check the edge then, each with a coin of its own.
    if (has_drawn) return std::exp(weight / 2);
    // This value was drawn with an eye to the old one, and that must be undone.
    double least = at(old, value_);
    for (Value own = 0; own < domain(); ++own) least = std::min(least, at(old, own));
    return least == log_zero ? 0 : std::exp(weight + least - at(old, value_));
  }

  const RepairSetup& setup_;
  const Table& unary_;
  Value value_;
  std::uint32_t settles_in_ = 0;
  bool is_open_ = false;
  bool has_started_ = false;
};

}  // namespace

std::shared_ptr<const Protocol> repair_protocol(RepairSetup setup) {
  return make_protocol<Repairer>("repair", std::move(setup));
}

Repaired Repaired::of(const Output& output) {
  const std::int64_t both = std::get<std::int64_t>(output);
  return {static_cast<Value>(both % max_domain), static_cast<std::uint32_t>(both / max_domain)};
}

}  // namespace locus
