#pragma once

#include <algorithm>
#include <atomic>

#include "support/networks.hpp"

// To show that a shortcut was taken, and that it changed nothing.

namespace locus::test {

/// Counts how a protocol is called.
class Spied final : public Protocol {
 public:
  explicit Spied(std::shared_ptr<const Protocol> inner) : inner_(std::move(inner)) {}

  std::string name() const override { return inner_->name(); }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override {
    return std::make_unique<Spy>(*this, inner_->instantiate(setup));
  }

  mutable std::atomic<std::uint64_t> steps = 0;
  /// Events step one vertex at a time.
  mutable std::atomic<std::uint64_t> shared_calls = 0;
  /// `take_turns` gives each step its extras.
  mutable std::atomic<std::uint64_t> steps_in_place = 0;

 private:
  struct Spy final : Program {
    Spy(const Spied& counts, std::unique_ptr<Program> program)
        : owner(counts), inner(std::move(program)) {}
    void step(std::span<Round> rounds) override {
      owner.steps += rounds.size();
      owner.shared_calls += rounds.size() > 1 ? 1 : 0;
      owner.steps_in_place += std::ranges::count(rounds, nullptr, &Round::extras);
      inner->step(rounds);
    }
    void restart(Vertex v) override { inner->restart(v); }
    std::optional<std::uint32_t> message_width() const override { return inner->message_width(); }
    Output output(Vertex v) override { return inner->output(v); }
    void collect(Vertex v, std::vector<Output>& row) override { inner->collect(v, row); }

    const Spied& owner;
    std::unique_ptr<Program> inner;
  };

  std::shared_ptr<const Protocol> inner_;
};

inline bool same_result(const RunResult& a, const RunResult& b) {
  return a.status == b.status && a.error == b.error && a.outputs == b.outputs && a.end == b.end &&
         a.cost.rounds == b.cost.rounds && a.cost.marks == b.cost.marks &&
         a.cost.traffic.protocol_messages == b.cost.traffic.protocol_messages &&
         a.cost.traffic.protocol_bits == b.cost.traffic.protocol_bits;
}

}  // namespace locus::test
