#include "locus/harness/inference/sampling/sampler.hpp"

#include <algorithm>

#include "locus/harness/inference/sampling/advice.hpp"
#include "locus/harness/inference/sampling/batch_executor.hpp"
#include "locus/harness/inference/sampling/batches.hpp"
#include "locus/harness/inference/sampling/evidence.hpp"
#include "locus/harness/runs/audit.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

Runner make_runner(const SamplingPlan& plan, Execution execution, std::uint64_t samples) {
  const Graph& graph = plan.instance->graph;
  execution.max_rounds = std::min(execution.max_rounds, plan.method->max_rounds);
  if (!plan.distributed) {
    if (execution.engine.value_or(Engine::lockstep) != Engine::lockstep) {
      throw Refusal(
          "auto has chosen {}, which uses no network, since no distributed sampler is quick and "
          "sure here; leave out the options of the engine and the network, or take {} without a "
          "guarantee",
          plan.protocol, unproved_way(*plan.instance, true));
    }
    return {std::move(execution), Engine::lockstep, graph};
  }
  if (plan.method->protocol->style() != Style::rounds && !execution.engine) {
    execution.engine = Engine::simulated;
  }
  // Every vertex steps in every round, whether it has anything to send or not.
  const double size = static_cast<double>(graph.arc_count()) + graph.vertex_count();
  const bool is_known = plan.expected_rounds > 0 || plan.method->chain;
  const Engine engine = execution.engine_for(
      samples, is_known ? static_cast<double>(plan.expected_rounds) * size : -log_zero);
  return {std::move(execution), engine, graph};
}

Auditee auditee_of(const SamplingPlan& plan, const Execution& execution) {
  const Method& method = *plan.method;
  return {*method.user_code,
          method.problem,
          execution,
          method.placement->model()->graph(),
          [&](Variable v) { return plan.instance->variable_name(v); },
          [&](std::shared_ptr<const Protocol> inner) {
            return method.placement->on_network(std::move(inner));
          }};
}

RunCost as_run_cost(const SampleCost& cost) {
  return {.rounds = cost.rounds,
          .traffic = {.protocol_messages = cost.messages,
                      .protocol_bits = cost.bits,
                      .largest_message = cost.largest_message}};
}

}  // namespace

Value as_value(const Output& output) {
  const auto* number = std::get_if<std::int64_t>(&output);
  return number != nullptr && *number >= 0 && *number <= max_iterations - 1
             ? static_cast<Value>(*number)
             : ~Value{0};
}

Sampler::Sampler(SamplingPlan plan, Execution execution, std::uint64_t expected_samples)
    : plan_(std::move(plan)), runner_(make_runner(plan_, std::move(execution), expected_samples)) {}

Guarantee Sampler::guarantee() const {
  if (const auto reason = why_unprotected(runner_.execution().network, runner_.graph()))
    return {.reason = *reason};
  return plan_.guarantee;
}

bool Sampler::draw(std::uint32_t count, const Consumer& consume, Monitor& monitor) {
  if (count > no_limit - drawn_) throw Refusal("the limit is {} samples", with_commas(no_limit));
  if (runner_.failure()) return false;
  return has_arrays(count) ? draw_in_arrays(count, consume, monitor)
                           : draw_on_engine(count, consume, monitor);
}

bool Sampler::has_arrays(std::uint32_t count) const {
  const Method& method = *plan_.method;
  if (!plan_.distributed) return true;
  if (!method.arrays) return false;
  const Execution& execution = runner_.execution();
  if (runner_.engine() != Engine::lockstep || execution.congest != no_limit) return false;
  // What relaying costs is learnt from a run of the vertex form, and holds for all that are alike.
  const bool is_relayed = method.is_relayed();
  if (is_relayed && count == 1 && known_costs_.empty()) return false;
  return method.arrays->can_stand_in(is_relayed, execution.max_rounds != no_limit);
}

void Sampler::count_infeasible(std::uint64_t count) {
  // An exact sampler gives only feasible states, if there are any.
  if (count > 0 && guarantee().kind == Guarantee::Kind::exact) throw no_feasible_state();
  infeasible_ += count;
}

bool Sampler::draw_on_engine(std::uint32_t count, const Consumer& consume, Monitor& monitor) {
  State state;
  const auto take_outputs = [&](std::uint32_t /*sample*/, const std::vector<Output>& outputs) {
    state.resize(outputs.size());
    std::ranges::transform(outputs, state.begin(), as_value);
    const bool is_feasible = plan_.instance->model.feasible(state);
    if (!is_feasible && plan_.method->may_reject && guarantee().kind == Guarantee::Kind::exact) {
      ++rejected_;
      return;
    }
    count_infeasible(is_feasible ? 0 : 1);
    ++drawn_;
    consume(state);
  };
  const Method& method = *plan_.method;
  if (method.user_code && drawn_ <= 1 && drawn_ + count > 1) {
    reject_leaks_between_runs(auditee_of(plan_, runner_.execution()), monitor);
  }
  for (const std::uint32_t wanted = drawn_ + count; drawn_ < wanted;) {
    if (rejected_ > no_limit - wanted) throw Refusal("the limit is {} runs", with_commas(no_limit));
    if (!runner_.run(*method.protocol, method.problem, drawn_ + rejected_, wanted - drawn_,
                     take_outputs, monitor)) {
      return false;
    }
  }
  return true;
}

bool Sampler::draw_in_arrays(std::uint32_t count, const Consumer& consume, Monitor& monitor) {
  const Execution& execution = runner_.execution();
  QuietMonitor quiet(monitor);
  if (plan_.distributed) {
    runner_.show(*plan_.method->protocol, plan_.method->problem, drawn_, quiet);
  }
  const std::uint32_t first = drawn_;
  const auto take_batch = [&](const DrawnBatch& samples) {
    const bool taken = take(samples, consume, quiet);
    monitor.progress("samples", drawn_ - first, count);
    return taken;
  };
  if (auto* executor = dynamic_cast<BatchExecutor*>(execution.executor.get())) {
    executor->compute(plan_, execution, first, count, take_batch, monitor);
  }
  if (!runner_.failure()) {
    compute_batches(plan_, execution, drawn_, first + count - drawn_, take_batch, monitor);
  }
  return !runner_.failure();
}

bool Sampler::take(const DrawnBatch& samples, const Consumer& consume, Monitor& monitor) {
  if (samples.gave_up) {
    runner_.record_failure(drawn_,
                           {.status = RunStatus::round_limit, .cost = as_run_cost(*samples.cost)});
    return false;
  }
  std::optional<RunCost> cost = network_cost(samples, monitor);
  if (!cost) return false;
  count_infeasible(samples.infeasible);
  if (watches_.size() == drawn_) std::ranges::copy(samples.watches, std::back_inserter(watches_));
  const std::size_t size = plan_.instance->model.variable_count();
  if (RunObserver* observer = runner_.execution().observer;
      observer != nullptr && !plan_.distributed) {
    observer->show_sample(std::span(samples.values).first(size));
  }
  for (std::uint32_t i = 0; i < samples.batch.count; ++i) {
    cost->marks = i == 0 ? samples.marks : MarkCounts{};
    runner_.record(drawn_++, *cost);
    consume(std::span(samples.values).subspan(i * size, size));
  }
  return true;
}

std::optional<RunCost> Sampler::network_cost(const DrawnBatch& samples, Monitor& monitor) {
  const Method& method = *plan_.method;
  const bool is_relayed = method.is_relayed();
  if (samples.cost && !is_relayed) return as_run_cost(*samples.cost);
  const std::uint32_t key = samples.cost ? samples.cost->rounds : 0;
  if (const auto known = known_costs_.find(key); known != known_costs_.end()) return known->second;
  if (!is_relayed) return known_costs_[key] = as_run_cost(method.arrays->usual_cost(monitor));

  const Execution& execution = runner_.execution();
  RunResult run = run_protocol(*method.protocol, method.problem,
                               {.seed = execution.seed,
                                .sample = drawn_,
                                .threads = execution.threads,
                                .max_rounds = execution.max_rounds},
                               monitor);
  if (run.status == RunStatus::complete) return known_costs_[key] = run.cost;
  runner_.record_failure(drawn_, std::move(run));
  return std::nullopt;
}

void Sampler::finish(Report& report, Monitor& monitor) {
  report.set_text("protocol", plan_.protocol);
  report.set_flag("distributed", plan_.distributed);
  report.set_null("iterations");
  std::string protocol = plan_.protocol;
  if (plan_.iterations) {
    report.set_count("iterations", *plan_.iterations);
    protocol += ", " + counted(*plan_.iterations, "iteration");
  }
  report.line("protocol", plan_.distributed ? protocol : protocol + ", not distributed");
  report_guarantee(report, guarantee());
  report.set_count("samples", drawn_);
  report.set_count("infeasible", infeasible_);
  report.line("samples", fmt::format("{}, {} infeasible", with_commas(drawn_),
                                     infeasible_ == 0 ? "none" : with_commas(infeasible_)));
  if (plan_.method->may_reject) report.set_count("rejected", rejected_);
  if (rejected_ > 0) report.line("rejected", counted(rejected_, "more attempt"));
  if (guarantee().kind == Guarantee::Kind::none && drawn_ > 0)
    report_evidence(report, *this, monitor);
  runner_.finish(report);

  const std::optional<RunResult>& failure = runner_.failure();
  if (plan_.method->audit && !failure) {
    report_audit(report, auditee_of(plan_, runner_.execution()), monitor);
  }
  if (failure && failure->status == RunStatus::round_limit && !plan_.method->shares) {
    report.fail(ExitStatus::cannot_be_met,
                fmt::format("{} had not finished at the limit of {}; raise --max-rounds and keep "
                            "--seed {}, since retrying with other seeds would bias the result",
                            plan_.protocol, counted(runner_.execution().max_rounds, "round"),
                            runner_.execution().seed));
  }
}

void report_guarantee(Report& report, const Guarantee& guarantee) {
  report.set_text("guarantee/kind", name_of(guarantee.kind));
  report.set_null("guarantee/epsilon");
  if (guarantee.kind != Guarantee::Kind::none)
    report.set_number("guarantee/epsilon", guarantee.epsilon);
  report.set_text("guarantee/reason", guarantee.reason);
  const std::string claim = guarantee.kind == Guarantee::Kind::bounded
                                ? fmt::format("total variation at most {:g}", guarantee.epsilon)
                                : name_of(guarantee.kind);
  report.line("guarantee", claim + ": " + guarantee.reason);
}

}  // namespace locus
