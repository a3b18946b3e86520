#include <algorithm>
#include <chrono>
#include <memory>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/count_reader.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/inference/counting/estimate_report.hpp"
#include "locus/harness/inference/counting/exact_report.hpp"
#include "locus/harness/inference/counting/two_sides.hpp"
#include "locus/harness/inference/sampling/plan.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/exact/planar_model.hpp"
#include "locus/models/exact/pruning.hpp"
#include "locus/models/exact/uai_results.hpp"
#include "locus/models/graph/spanning_trees.hpp"

namespace locus {
namespace {

/// The last stands for any of the Estimators.
enum class CountMethod : std::uint8_t {
  automatic,
  exact,
  elimination,
  enumeration,
  pfaffian,
  mini_buckets,
  annealing
};

/// No change of one edge leads from one perfect matching to another.
bool can_anneal(const Instance& instance) {
  return instance.parameters.family != Family::perfect_matching;
}

bool has_distributed_sampler(const Instance& instance, Monitor& monitor) {
  try {
    plan_sampling(instance, {.distributed_only = true}, monitor);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

/// Nothing if the model is not planar, if the Pfaffian does not fit, or if elimination is as quick.
std::optional<ExactCount> count_if_planar(const Instance& instance, const Model& model,
                                          const Elimination& elimination,
                                          const EliminationOptions& options, Monitor& monitor) {
  EliminationOptions brief = options;
  brief.seconds = std::min(options.seconds, 1.0);
  if (elimination.fits(Goal::partition_function, brief)) return std::nullopt;
  try {
    if (&model == &instance.model) return PlanarModel(instance, options).count(monitor);
    const Instance part{.model = model};
    return PlanarModel(part, options).count(monitor);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

ExactCount count_trees(const Graph& graph, const EliminationOptions& options, Monitor& monitor) {
  // The tables grow with the work, and this keeps them within the default memory.
  constexpr double most_seconds = 20;
  const SpanningTrees trees =
      count_spanning_trees(graph, monitor, std::min(options.seconds, most_seconds));
  if (!trees.log_count) throw Refusal("the graph is too large for Kirchhoff's determinant");
  return {"determinant", counted(graph.vertex_count() - 1, "row"), *trees.log_count, trees.count};
}

/// Nothing where an estimate is the better answer.
std::optional<ExactCount> count_if_cheap(const Instance& instance, const Model& model,
                                         const Elimination& elimination,
                                         const EliminationOptions& options, Monitor& monitor) {
  constexpr double cheap_seconds = 20;
  const bool fits = elimination.fits(Goal::partition_function, options);
  if (fits && elimination.cost(Goal::partition_function)->seconds <= cheap_seconds) {
    return count_by_elimination(elimination, options, monitor);
  }
  // A list that grows by doubling holds up to three times its values.
  EnumerationLimits listing;
  listing.values =
      std::clamp<std::size_t>(options.memory / (3 * sizeof(Value)), 1'000'000, listing.values);
  if (const auto states = try_enumerate(model, listing, monitor))
    return count_by_enumeration(model, *states);
  // A slow answer is better than a wide interval.
  if (fits && (!can_anneal(instance) || !has_distributed_sampler(instance, monitor))) {
    return count_by_elimination(elimination, options, monitor);
  }
  return std::nullopt;
}

std::optional<ExactCount> count_part(CountMethod method, const Instance& instance,
                                     const Model& model, const EliminationOptions& options,
                                     Monitor& monitor) {
  if (method == CountMethod::enumeration) {
    return count_by_enumeration(model, enumerate(model, {}, monitor));
  }
  if (method > CountMethod::enumeration) return std::nullopt;
  const Elimination elimination(model, monitor);
  if (method == CountMethod::elimination)
    return count_by_elimination(elimination, options, monitor);
  if (auto count = count_if_planar(instance, model, elimination, options, monitor)) return count;
  if (method == CountMethod::exact) return count_exactly(model, options, monitor);
  return count_if_cheap(instance, model, elimination, options, monitor);
}

/// Nothing if the method is not exact, or an estimate is the better answer.
std::optional<ExactCount> count_with(CountMethod method, const Instance& instance,
                                     const EliminationOptions& options, Monitor& monitor) {
  const Model& model = instance.model;
  if (instance.is_spanning_tree()) return count_trees(instance.graph, options, monitor);
  if (method == CountMethod::pfaffian && !model.is_plainly_unsatisfiable()) {
    try {
      return PlanarModel(instance, options).count(monitor);
    } catch (const Refusal& refusal) {
      throw Refusal("pfaffian will not do: {}", refusal.what());
    }
  }
  if (method == CountMethod::pfaffian) return count_exactly(model, options, monitor);
  // Pruning keeps no digits.
  if (method >= CountMethod::enumeration || instance.parameters.family != Family::factor_graph ||
      model.is_integral() || model.is_plainly_unsatisfiable()) {
    return count_part(method, instance, model, options, monitor);
  }
  const Pruning pruning(model, exact_slack);
  std::optional<ExactCount> count = count_part(method, instance, pruning.core, options, monitor);
  if (!count || count->log_z == log_zero) return count;
  count->log_z += pruning.sums.most;
  count->digits.reset();
  if (pruning.kept_factors.size() < model.factor_count()) {
    count->effort +=
        fmt::format(", after summing out {} of {}", with_commas(pruning.dropped.size()),
                    counted(model.variable_count(), "variable"));
  }
  return count;
}

CountEstimate estimate_with(CountMethod method, const Instance& instance,
                            const CountOptions& options, Monitor& monitor) {
  const bool is_auto = method == CountMethod::automatic;
  if (method == CountMethod::mini_buckets || (is_auto && !can_anneal(instance))) {
    return count_by_mini_buckets(instance, options, monitor);
  }
  if (options.estimator != Estimator::sandwich) return estimate_count(instance, options, monitor);
  return count_from_both_sides(instance, options, is_auto, monitor);
}

Job prepare_count(Settings& settings, Report& report, Monitor& monitor) {
  const auto method =
      static_cast<CountMethod>(std::min(read_count_method(settings), first_estimator));
  const OutputPath out = read_output(settings, "out");
  if (!out.path.empty() && extension_of(out.path) != ".pr")
    settings.fail("out", "count writes a .PR file");
  settings.decline("schedule", "without --method fixed");
  EliminationOptions limits;
  if (method != CountMethod::enumeration) {
    limits = read_elimination_options(settings);
    limits.threads = read_threads(settings);
  }
  const auto instance =
      std::make_shared<const Instance>(read_instance_to_sample(settings, report, monitor));
  if (instance->is_spanning_tree() && method > CountMethod::exact) {
    settings.fail("method", "spanning trees are counted by a determinant; leave it at auto");
  }
  CountOptions options;
  std::shared_ptr<Workers> workers;
  if (method == CountMethod::mini_buckets) {
    options = read_bounding_options(settings);
  } else if (method == CountMethod::automatic || method == CountMethod::annealing) {
    options = read_count_options(settings, instance->graph);
    workers = read_briefed_workers(settings);
    if (workers) options.run_batches = std::bind_front(&Workers::anneal, workers);
  }

  return with_work_report(workers, [=](Report& result, Monitor& progress) {
    std::optional<OutputFile> file = open_if_wanted(out);
    const auto start = std::chrono::steady_clock::now();
    double log_z = log_zero;
    if (const auto count = count_with(method, *instance, limits, progress)) {
      report_exact_count(result, *count);
      if (options.execution.engine)
        result.note("no engine ran; --method sandwich counts by sampling");
      log_z = count->log_z;
    } else {
      CountOptions rest = options;
      rest.seconds_spent =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      const CountEstimate estimate = estimate_with(method, *instance, rest, progress);
      report_estimate(result, estimate, options, instance->graph);
      if (!estimate.shortfall.empty()) return;
      log_z = estimate.log_z.value_or(log_zero);
    }
    if (file) {
      file->write(pr_text(log_z));
      file->commit();
      result.line("written", out.path);
    }
  });
}

constexpr const char* method_help = R"(Methods:
  auto                         exact where that is cheap, else the better of sandwich and mini-buckets
  exact                        elimination, pfaffian or enumeration; each may also be named
  pfaffian                     exact, for perfect matchings and Ising models on planar graphs
  sandwich                     annealing in both directions, with a proved interval
  mini-buckets                 an upper bound within --memory, narrowed by importance sampling
  svv                          a product of ratios on an adaptive cooling schedule
  fixed                        the same on a fixed --schedule
  jvv                          a product of probabilities, one variable at a time

)";

}  // namespace

Command count_command() {
  return {.name = "count",
          .summary = "the partition function: how many colourings, matchings, ...",
          .options = {"Graph", "Model", "Counting", "epsilon", "Limits", "Execution", "Workers",
                      "Network", "out", "report"},
          .prepare = prepare_count,
          .notes = method_help + model_help(),
          .has_page = true};
}

}  // namespace locus
