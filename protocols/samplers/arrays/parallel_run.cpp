#include "locus/models/base/parallel.hpp"
#include "locus/protocols/samplers/arrays/lane_store.hpp"

namespace locus {
namespace {

/// The chains that move many variables at once. An iteration is a few phases. Within a phase no
/// variable reads what another writes, so threads can take chunks of variables in any order.
template <class Store>
class ParallelRun final : public ChainRun {
 public:
  ParallelRun(const Chain& chain, const Batch& batch)
      : chain_(chain),
        model_(chain.model->model()),
        batch_(batch),
        store_(chain, batch),
        spaces_(batch.threads) {
    if (is_metropolis(chain.kind)) passed_.resize(has_own_coins() ? size() : model_.factor_count());
    everyone_.fill(store_.live());
    for_chunks(size(), [&](Variable first, Variable last, Workspace& space) {
      for (Variable v = first; v < last; ++v) store_.start(v, space);
    });
  }

  void advance(std::uint32_t first, std::uint32_t last, Monitor& monitor) override {
    const std::uint32_t between_reports = 1 + 4096 / (size() + 1);
    for (std::uint32_t step = first; step < last; ++step) {
      if ((step - first) % between_reports == 0) {
        monitor.check();
        monitor.progress("iterations", step, last);
      }
      if (chain_.kind == ChainKind::luby_glauber) redraw_winners(step);
      if (chain_.kind == ChainKind::chromatic) redraw_classes(step);
      if (chain_.kind == ChainKind::hogwild) redraw_everyone(step);
      if (is_metropolis(chain_.kind)) propose_and_check(step);
    }
  }

  Value value(std::uint32_t index, Variable v) const override { return store_.value(index, v); }
  void read(std::span<Value> states) const override { store_.read(states); }
  void write(std::span<const Value> states) override { store_.write(states); }

  MarkCounts marks() const override {
    MarkCounts total{};
    for (const Workspace& space : spaces_) {
      std::ranges::transform(total, space.marks, total.begin(), std::plus());
    }
    return total;
  }

 private:
  using Mask = typename Store::Mask;
  using Chunk = std::array<Variable, chunk_size>;

  Variable size() const { return model_.variable_count(); }
  bool has_own_coins() const { return chain_.flaw == Flaw::separate_coins; }

  static std::span<const Variable> listed(Variable first, Variable last, Chunk& chunk) {
    std::iota(chunk.begin(), chunk.begin() + (last - first), first);
    return std::span(chunk).first(last - first);
  }

  std::size_t parts_for(std::size_t count) const {
    // Sixty-four lanes take about as long as eight single values.
    const std::size_t values = count * (Store::width + 8) / 9;
    return std::clamp<std::size_t>(values / batch_.min_values_per_thread, 1, spaces_.size());
  }

  /// Calls `work(first, last, workspace)` for chunks that cover 0 … count − 1.
  template <class Work>
  void for_chunks(std::size_t count, const Work& work) {
    const std::size_t parts = parts_for(count);
    const auto take_part = [&](std::size_t part) {
      const std::size_t end = count * (part + 1) / parts;
      for (std::size_t first = count * part / parts; first < end; first += chunk_size) {
        work(static_cast<Variable>(first), static_cast<Variable>(std::min(end, first + chunk_size)),
             spaces_[part]);
      }
    };
    if (parts == 1) return take_part(0);
    parallel_for(parts, batch_.threads, take_part);
  }

  void redraw_winners(std::uint32_t step) {
    for_chunks(size(), [&](Variable first, Variable last, Workspace& /*space*/) {
      store_.draw_priorities(step, first, last);
    });
    for_chunks(size(), [&](Variable first, Variable last, Workspace& space) {
      Chunk winners;
      std::array<Mask, chunk_size> masks;
      std::size_t count = 0;
      for (Variable v = first; v < last; ++v) {
        const Mask mask = store_.wins(v);
        winners[count] = v;
        masks[count] = mask;
        count += mask != 0 ? 1 : 0;
      }
      store_.redraw(step, std::span(winners).first(count), masks.data(), space);
    });
  }

  void redraw_classes(std::uint32_t step) {
    const auto redraw = [&](std::span<const Vertex> vertices) {
      for_chunks(vertices.size(), [&](Variable first, Variable last, Workspace& space) {
        store_.redraw(step, vertices.subspan(first, last - first), everyone_.data(), space);
      });
    };
    // One thread need not keep the classes apart.
    if (parts_for(size()) == 1) return redraw(chain_.classes->sweep_order);
    for (const std::vector<Vertex>& members : chain_.classes->members) redraw(members);
  }

  void redraw_everyone(std::uint32_t step) {
    store_.remember();
    for_chunks(size(), [&](Variable first, Variable last, Workspace& space) {
      Chunk chunk;
      store_.redraw(step, listed(first, last, chunk), everyone_.data(), space);
    });
  }

  void propose_and_check(std::uint32_t step) {
    for_chunks(size(), [&](Variable first, Variable last, Workspace& space) {
      Chunk chunk;
      store_.propose(step, listed(first, last, chunk), space);
    });
    for_chunks(size(), [&](Variable first, Variable last, Workspace& space) {
      for (Variable v = first; v < last; ++v) make_checks(step, v, space);
    });
    for_chunks(size(), [&](Variable first, Variable last, Workspace& space) {
      for (Variable v = first; v < last; ++v) store_.accept(v, all_passed(v), space);
    });
  }

  void make_checks(std::uint32_t step, Variable v, Workspace& space) {
    const auto factors = model_.factors_of(v);
    if (has_own_coins()) passed_[v] = store_.live();
    for (std::uint32_t rank = 0; rank < factors.size(); ++rank) {
      const auto [f, position] = factors[rank];
      if (has_own_coins()) {
        passed_[v] &= store_.check(step, v, rank, f, space);
      } else if (position == 0) {
        passed_[f] = store_.check(step, v, rank, f, space);
      }
    }
  }

  Mask all_passed(Variable v) const {
    if (has_own_coins()) return passed_[v];
    Mask mask = store_.live();
    for (const Incidence& incidence : model_.factors_of(v)) mask &= passed_[incidence.factor];
    return mask;
  }

  const Chain& chain_;
  const Model& model_;
  Batch batch_;
  Store store_;
  std::vector<Workspace> spaces_;
  std::array<Mask, chunk_size> everyone_;
  /// By factor; or by variable, where each flips its own coins.
  std::vector<Mask> passed_;
};

bool is_serial(const Chain& chain) {
  return chain.kind == ChainKind::glauber || chain.kind == ChainKind::async_metropolis;
}

}  // namespace

std::uint32_t batch_room(const Chain& chain, std::uint32_t first, std::uint32_t wanted) {
  // A batch takes up to 600 bytes a variable, and pays from about eight samples on.
  constexpr Variable most_variables = 1U << 20U;
  constexpr std::uint32_t fewest_samples = 8;
  const bool fits = !is_serial(chain) && chain.model->size() <= most_variables &&
                    chain.model->model().largest_domain() <= max_lane_domain;
  return fits && wanted >= fewest_samples ? std::min(wanted, lane_count - first % 4) : 1;
}

std::unique_ptr<ChainRun> start_run(const Chain& chain, const Batch& batch) {
  if (is_serial(chain)) return start_serial_run(chain, batch);
  if (batch.count == 1) return std::make_unique<ParallelRun<SingleStore>>(chain, batch);
  return std::make_unique<ParallelRun<LaneStore>>(chain, batch);
}

}  // namespace locus
