#include "locus/models/exact/downward_pass.hpp"

#include <numeric>

#include "locus/models/exact/log_arithmetic.hpp"

namespace locus {
namespace {

/// Spreads a piece's probabilities over the full domains of the model's variables.
std::vector<double> in_model_values(const DenseForm& form, std::uint32_t piece,
                                    const std::vector<double>& probabilities) {
  const auto scope = form.scopes[piece];
  std::size_t size = 1;
  for (const Variable v : scope) size *= form.model.domain(v);
  const double total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  std::vector<double> spread(size);
  std::vector<Value> values(scope.size());
  for (const double probability : probabilities) {
    std::size_t entry = 0;
    for (std::size_t i = 0; i < scope.size(); ++i) {
      entry = entry * form.model.domain(scope[i]) + form.values_of(scope[i])[values[i]];
    }
    spread[entry] = probability / total;
    next_assignment(values, form.tables[form.table_of[piece]].domains);
  }
  return spread;
}

/// A step knows the distribution of its separator, and its inputs give that of its variable given
/// the separator. Their product, summed onto a sender's separator, lets that step do the same.
class DownwardPass {
 public:
  DownwardPass(const EliminationPlan& plan, UpwardPass<double> upward, bool with_factors,
               Monitor& monitor)
      : plan_(plan),
        form_(*plan.form),
        pass_(std::move(upward)),
        with_factors_(with_factors),
        monitor_(monitor) {
    result_.variables.resize(form_.model.variable_count());
    if (with_factors) result_.factors.resize(form_.model.factor_count());
  }

  Marginals run() && {
    for (Step step = plan_.step_count(); step-- > 0;) {
      const auto inputs = plan_.inputs[step];
      sums_.assign(inputs.size(), {});
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (wanted(inputs[i])) sums_[i].resize(pass_.entries(plan_, inputs[i]).size());
      }
      distribute(step);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (wanted(inputs[i])) deliver(inputs[i], std::move(sums_[i]));
      }
    }
    return std::move(result_);
  }

 private:
  bool wanted(std::uint32_t input) const {
    return !plan_.is_piece(input) || input < form_.model.variable_count() ||
           (with_factors_ && form_.reported_factor[input] != DenseForm::no_factor);
  }

  void distribute(Step step) {
    // By now the step's message has been replaced by the distribution of its separator.
    std::vector<double> separator = std::move(pass_.messages[step]);
    if (plan_.ordering.separators[step].empty()) separator = {1};
    const std::size_t domain = plan_.domain(step);
    const double* next = separator.data();
    walk_.start(plan_, step);
    for (std::size_t block = 0; block < walk_.block_count(); ++block) {
      if (blocks_done_++ % 128 == 0) {
        monitor_.check();
        monitor_.progress("eliminating", 1 + work_done_ / plan_.ordering.work, 2);
      }
      work_done_ += static_cast<double>(walk_.block_size());
      pass_.multiply_block(plan_, step, walk_, block, LogArithmetic{}, joint_);
      for (std::size_t i = 0; i < joint_.size(); i += domain, ++next) {
        const auto group = std::span(joint_).subspan(i, domain);
        const double scale = *next == 0 ? 0 : *next / to_relative_weights(group);
        for (double& weight : group) weight = scale == 0 ? 0 : weight * scale;
      }
      for (std::size_t input = 0; input < sums_.size(); ++input) {
        if (sums_[input].empty()) continue;
        double* sums = sums_[input].data() + walk_.base(input, block);
        const std::size_t* offset = walk_.offsets(input);
        for (const double probability : joint_) sums[*offset++] += probability;
      }
    }
  }

  void deliver(std::uint32_t input, std::vector<double> probabilities) {
    if (!plan_.is_piece(input)) {
      pass_.messages[plan_.sender(input)] = std::move(probabilities);
    } else if (input < form_.model.variable_count()) {
      result_.variables[input] = in_model_values(form_, input, probabilities);
    } else {
      result_.factors[form_.reported_factor[input]] = in_model_values(form_, input, probabilities);
    }
  }

  const EliminationPlan& plan_;
  const DenseForm& form_;
  UpwardPass<double> pass_;
  bool with_factors_;
  Monitor& monitor_;
  Marginals result_;
  CliqueWalk walk_;
  std::vector<double> joint_;
  /// For each input of the current step, the distribution of its variables.
  std::vector<std::vector<double>> sums_;
  std::size_t blocks_done_ = 0;
  double work_done_ = 0;
};

}  // namespace

Marginals pass_downward(const EliminationPlan& plan, UpwardPass<double> upward, bool with_factors,
                        Monitor& monitor) {
  return DownwardPass(plan, std::move(upward), with_factors, monitor).run();
}

}  // namespace locus
