#include "locus/protocols/samplers/core/watch.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace locus {
namespace {

constexpr std::uint32_t most_looks = 64;

/// Calls `visit` for all numbers below `count`, or for `most` that are spread over them.
template <class Visit>
void for_some(std::uint64_t count, std::uint64_t most, const Visit& visit) {
  for (std::uint64_t i = 0; i < std::min(count, most); ++i) {
    visit(static_cast<std::uint32_t>(i * count / std::min(count, most)));
  }
}

/// The logarithm of the weight without its zeros, the sum of the values, and a few single values.
/// A large model is judged by a part of it.
std::vector<double> summaries_of(const Model& model, const ChainRun& run, std::uint32_t index) {
  constexpr std::uint64_t most_terms = 512;
  constexpr std::uint64_t most_single_values = 8;
  const auto finite = [](double log_weight) { return log_weight == log_zero ? 0 : log_weight; };
  std::vector<double> summaries(2);
  for_some(model.variable_count(), most_terms, [&](Variable v) {
    summaries[0] += finite(model.unary(v).log_weight(run.value(index, v)));
    summaries[1] += run.value(index, v);
  });
  for_some(model.factor_count(), most_terms, [&](Factor f) {
    const auto value_at = [&](std::uint32_t position) {
      return run.value(index, model.scope(f)[position]);
    };
    summaries[0] += finite(model.table(f).log_weight(model.table(f).entry_at(value_at)));
  });
  for_some(model.variable_count(), most_single_values,
           [&](Variable v) { summaries.push_back(run.value(index, v)); });
  return summaries;
}

/// Shows a stretch of iterations as a part of all.
class WholeChain : public QuietMonitor {
 public:
  WholeChain(Monitor& outer, std::uint32_t iterations)
      : QuietMonitor(outer), shown_(outer), iterations_(iterations) {}

  void progress(std::string_view activity, double done, double /*total*/) override {
    shown_.progress(activity, done, iterations_);
  }

 private:
  Monitor& shown_;
  std::uint32_t iterations_;
};

}  // namespace

std::vector<Watch> run_watched(const Chain& chain, ChainRun& run, std::uint32_t count,
                               Monitor& monitor) {
  const std::uint32_t half = chain.iterations / 2;
  const std::uint32_t looks = std::min(half, most_looks);
  WholeChain whole(monitor, chain.iterations);
  std::vector<Watch> watches(count);
  for (std::uint32_t look = 1, done = 0; look <= looks; ++look) {
    const std::uint32_t until = chain.iterations - (looks - look) * (half / looks);
    run.advance(std::exchange(done, until), until, whole);
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::vector<double> summaries = summaries_of(chain.model->model(), run, index);
      watches[index].resize(summaries.size());
      for (std::size_t i = 0; i < summaries.size(); ++i) watches[index][i].push_back(summaries[i]);
    }
  }
  return watches;
}

}  // namespace locus
