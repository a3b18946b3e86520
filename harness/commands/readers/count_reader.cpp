#include "locus/harness/commands/readers/count_reader.hpp"

#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/terminal.hpp"

namespace locus {
namespace {

void read_accuracy(Settings& settings, CountOptions& options) {
  options.epsilon = settings.fraction("epsilon").value_or(options.epsilon);
  if (options.epsilon < 1e-9)
    settings.fail("epsilon", "must be at least 1e-9; --method exact has no error");
  options.delta = settings.fraction("delta").value_or(options.delta);
  if (options.delta < 1e-100) settings.fail("delta", "must be at least 1e-100");
  options.budget = settings.duration("budget");
  options.memory = settings.size("memory").value_or(options.memory);
}

}  // namespace

std::size_t read_count_method(Settings& settings) {
  return settings
      .choice("method", {"auto", "exact", "elimination", "enumeration", "pfaffian", "mini-buckets",
                         "sandwich", "svv", "fixed", "jvv"})
      .value_or(0);
}

CountOptions read_bounding_options(Settings& settings) {
  CountOptions options;
  read_accuracy(settings, options);
  options.execution.seed = read_seed(settings);
  options.execution.threads = read_threads(settings);
  return options;
}

CountOptions read_count_options(Settings& settings, const Graph& graph) {
  // The exact methods come first, and `auto` falls back on the first estimator.
  const std::size_t method = read_count_method(settings);
  const auto estimator =
      static_cast<Estimator>(std::max(method, first_estimator) - first_estimator);
  CountOptions options{.estimator = estimator, .warn = log_line};
  if (estimator == Estimator::fixed) {
    options.schedule =
        static_cast<FixedSchedule>(settings.choice("schedule", {"bsvv", "linear"}).value_or(0));
  }
  read_accuracy(settings, options);
  options.execution = read_execution(settings, graph);
  // A page shows the schedule and the interval, and none of the many runs behind them.
  options.execution.observer = nullptr;
  if (options.execution.engine == Engine::lockstep && settings.has("congest")) {
    settings.fail_without_effect("congest",
                                 "with --engine lockstep, whose sweeps send no messages");
  }
  return options;
}

}  // namespace locus
