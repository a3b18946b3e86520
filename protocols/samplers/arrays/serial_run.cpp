#include "locus/protocols/samplers/arrays/single_store.hpp"

namespace locus {
namespace {

/// Sequential Glauber, and the continuous-time Metropolis chain replayed in order of time.
class SerialRun final : public ChainRun {
 public:
  SerialRun(const Chain& chain, const Batch& batch)
      : chain_(chain), model_(*chain.model), batch_(batch), values_(model_.size()) {
    for (Variable v = 0; v < model_.size(); ++v) {
      values_[v] = first_value(model_.site(v), *chain.start, stream(v));
    }
  }

  void advance(std::uint32_t first, std::uint32_t last, Monitor& monitor) override {
    const bool is_glauber = chain_.kind == ChainKind::glauber;
    for (std::uint32_t step = first; step < last && !values_.empty(); ++step) {
      if (!is_glauber || step % 16384 == 0) {
        monitor.check();
        monitor.progress("iterations", step, last);
      }
      is_glauber ? redraw_one(step) : replay(step);
    }
  }

  Value value(std::uint32_t /*index*/, Variable v) const override { return values_[v]; }
  void read(std::span<Value> states) const override { std::ranges::copy(values_, states.begin()); }
  void write(std::span<const Value> states) override { std::ranges::copy(states, values_.begin()); }
  MarkCounts marks() const override { return space_.marks; }

 private:
  RandomStream stream(Variable v) const { return {batch_.seed, batch_.first, v}; }

  void redraw_one(std::uint32_t step) {
    const Variable v = sequential_turn(stream(0), step, model_.size());
    const Value drawn = space_.redraw(
        model_, v, [this](Variable other) { return values_[other]; },
        Coin({stream(v), step, draw::choice}));
    space_.count(Mark::winner, 1);
    if (drawn == values_[v]) return;
    space_.count(drawn == no_value ? Mark::undefined_conditional : Mark::accepted, 1);
    if (drawn != no_value) values_[v] = drawn;
  }

  void replay(std::uint32_t unit) {
    std::vector<Ring> rings;
    std::vector<Variable> owners;
    for (Variable v = 0; v < model_.size(); ++v) {
      add_rings(model_.site(v), stream(v), unit, rings);
      owners.resize(rings.size(), v);
    }
    std::vector<std::size_t> order(rings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(rings[i].time, i); });
    space_.count(Mark::proposal, rings.size());
    for (const std::size_t i : order) {
      const Site site = model_.site(owners[i]);
      double weight = 1;
      for (const Term& term : site.terms()) {
        const Vertex other = model_.graph().neighbours(owners[i])[term.peers];
        weight *= pair_weight(site, term, rings[i].proposal, values_[other]);
      }
      if (rings[i].threshold >= weight) continue;
      values_[owners[i]] = rings[i].proposal;
      space_.count(Mark::accepted, 1);
    }
  }

  const Chain& chain_;
  const LocalModel& model_;
  Batch batch_;
  State values_;
  Workspace space_;
};

}  // namespace

std::unique_ptr<ChainRun> start_serial_run(const Chain& chain, const Batch& batch) {
  return std::make_unique<SerialRun>(chain, batch);
}

}  // namespace locus
