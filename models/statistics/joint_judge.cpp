#include <fmt/core.h>

#include <algorithm>

#include "locus/models/base/text.hpp"
#include "locus/models/statistics/goodness_of_fit.hpp"
#include "locus/models/statistics/judge.hpp"

namespace locus {
namespace {

class JointJudge : public Judge {
 public:
  explicit JointJudge(Enumeration states)
      : states_(std::move(states)), fit_(states_.probabilities), counts_(states_.size()) {}

  TestKind kind() const override { return TestKind::joint; }
  std::size_t size() const override { return states_.size(); }
  double detectable_tv(std::uint64_t samples) const override { return fit_.detectable_tv(samples); }

 private:
  bool count(std::span<const Value> sample) override {
    const auto index = states_.find(sample);
    if (index) ++counts_[*index];
    return index.has_value();
  }

  void clear_counts() override { std::ranges::fill(counts_, 0); }

  double share(std::uint64_t count) const {
    return static_cast<double>(count) / static_cast<double>(samples());
  }

  void measure(Judgement& judgement) const override {
    double distance = share(judgement.infeasible);
    for (std::size_t state = 0; state < size(); ++state) {
      distance += std::abs(share(counts_[state]) - states_.probabilities[state]);
    }
    judgement.total_variation = distance / 2;
    judgement.noise_floor = fit_.noise_floor(samples());
    judgement.p_value = fit_.p_value(counts_);
  }

  std::string label(std::size_t state) const {
    std::vector<std::string> values;
    for (const Value value : states_.state(state)) values.push_back(std::to_string(value));
    return join(values, " ");
  }

  std::vector<Frequency> feasible_frequencies(std::size_t most) const override {
    std::vector<Frequency> rows;
    if (size() <= most) {
      for (std::size_t state = 0; state < size(); ++state) {
        rows.push_back({label(state), states_.probabilities[state], share(counts_[state])});
      }
      return rows;
    }
    // From the likeliest down, each row takes an equal part of the mass that is still left.
    double mass_left = 1;
    for (std::size_t rank = 0; rank < size();) {
      const std::size_t first = rank;
      const std::size_t rows_left = most - rows.size();
      Frequency& row = rows.emplace_back();
      const double target = mass_left / static_cast<double>(rows_left) * (1 - 1e-9);
      for (; rank < size() && (rank == first || row.exact < target || rows_left == 1); ++rank) {
        const std::size_t state = fit_.rising()[size() - 1 - rank];
        row.exact += states_.probabilities[state];
        row.sampled += share(counts_[state]);
        if (rank == first) row.label = label(state);
      }
      row.states = rank - first;
      if (row.states > 1) {
        row.label = fmt::format("states {}-{}", with_commas(first + 1), with_commas(rank));
      }
      mass_left -= row.exact;
    }
    return rows;
  }

  Enumeration states_;
  GoodnessOfFit fit_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace

std::unique_ptr<Judge> joint_judge(Enumeration states) {
  return std::make_unique<JointJudge>(std::move(states));
}

}  // namespace locus
