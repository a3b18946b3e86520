#include "locus/protocols/samplers/sweeper.hpp"

#include "locus/protocols/samplers/arrays/lane_store.hpp"

namespace locus {

Sweeper::Sweeper(const Graph& graph)
    : graph_(&graph), classes_(std::make_shared<ColorClasses>(graph)) {}

void Sweeper::sweep(const Model& model, std::span<State> states, std::uint64_t seed,
                    std::uint32_t first_sample, std::uint32_t first_step,
                    std::uint32_t sweeps) const {
  const Chain chain = this->chain(model);
  const std::ptrdiff_t size = model.variable_count();
  State values;
  while (!states.empty()) {
    const std::uint32_t count =
        batch_room(chain, first_sample, static_cast<std::uint32_t>(states.size()));
    values.clear();
    for (const State& state : states.first(count)) {
      values.insert(values.end(), state.begin(), state.end());
    }
    const auto run = start_run(chain, {.seed = seed, .first = first_sample, .count = count});
    run->write(values);
    run->advance(first_step, first_step + sweeps, no_monitor());
    run->read(values);
    for (std::uint32_t i = 0; i < count; ++i) {
      std::copy_n(values.begin() + i * size, size, states[i].begin());
    }
    states = states.subspan(count);
    first_sample += count;
  }
}

void Sweeper::sweep_lanes(const Model& model, std::vector<ValueLanes>& values, std::uint32_t count,
                          std::uint64_t seed) const {
  const Chain chain = this->chain(model);
  LaneStore store(chain, {.seed = seed, .count = count});
  const LaneMask everyone = store.live();
  Workspace space;
  store.swap_values(values);
  for (const std::vector<Vertex>& members : classes_->members) {
    for (const Variable& v : members) store.redraw(0, {&v, 1}, &everyone, space);
  }
  store.swap_values(values);
}

Chain Sweeper::chain(const Model& model) const {
  return {.kind = ChainKind::chromatic,
          .model = std::make_shared<LocalModel>(model, *graph_),
          .iterations = 1,
          .start = std::make_shared<Start>(Start{.kind = Start::Kind::zeros}),
          .classes = classes_};
}

std::uint32_t Sweeper::class_count() const {
  return static_cast<std::uint32_t>(classes_->members.size());
}

}  // namespace locus
