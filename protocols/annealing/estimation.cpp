#include "locus/protocols/annealing/estimation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "locus/models/base/text.hpp"

namespace locus {

double Deadline::seconds_taken() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool Deadline::cancelled() const {
  return seconds_taken() >= seconds_ || outer_.cancelled();
}

void Deadline::show(std::string caption) {
  caption_ = std::move(caption);
  progress("", 0, 0);
}

std::vector<Measurements> Estimation::run(std::vector<RunBatch> batches) {
  for (RunBatch& batch : batches) batch.number = batches_made_++;
  std::vector<Measurements> results = source.run(batches, deadline);
  for (const RunBatch& batch : batches) estimate.scans += batch.steps() * batch.runs;
  return results;
}

void Estimation::require_target_sampler(Monitor& monitor) {
  deadline.show("looking for a sampler with a guarantee");
  const TargetSampler sampler = source.target_sampler(monitor);
  estimate.kind = Estimate::Kind::bounded;
  estimate.high = source.path().log_z_most();
  estimate.starts = sampler.guarantee.kind == Guarantee::Kind::exact
                        ? fmt::format("{}, {}", sampler.name,
                                      sampler.name == "exact" ? "by elimination" : "exact")
                        : fmt::format("{}, each within a total variation of {:.2g}", sampler.name,
                                      sampler.guarantee.epsilon);
  if (!sampler.is_distributed) estimate.starts += ", not distributed";
}

void Estimation::set_interval(double low, double high) {
  const AnnealingPath& path = source.path();
  estimate.low = std::clamp(low, path.log_z_least(), path.log_z_most());
  if (estimate.kind == Estimate::Kind::lower_bound) {
    return deadline.show(fmt::format("ln Z is at least {:.3f}", estimate.low));
  }
  estimate.high = std::clamp(high, path.log_z_least(), path.log_z_most());
  estimate.log_z = (estimate.low + estimate.high) / 2;
  deadline.show(fmt::format("ln Z in [{:.3f}, {:.3f}], width {:.3g}", estimate.low, estimate.high,
                            estimate.high - estimate.low));
}

void Estimation::set_schedule(std::uint64_t length,
                              const std::function<double(std::uint64_t)>& beta_at) {
  constexpr std::uint64_t most_listed = 1000;
  estimate.schedule_length = length;
  estimate.schedule_stride = std::max<std::uint64_t>(1, (length + most_listed - 1) / most_listed);
  estimate.schedule.clear();
  for (std::uint64_t i = 0; i < length; i += estimate.schedule_stride) {
    estimate.schedule.push_back(beta_at(i));
  }
  estimate.schedule_ends_at_infinity = std::isinf(beta_at(length));
  const double last = beta_at(estimate.schedule_ends_at_infinity ? length - 1 : length);
  if (last != estimate.schedule.back()) estimate.schedule.push_back(last);
}

void Estimation::warn_if_long(double seconds) {
  seconds += deadline.seconds_taken();
  if (seconds <= std::max(request.budget_seconds, 2 * seconds_forecast_)) return;
  seconds_forecast_ = seconds;
  request.warn(
      fmt::format("{} may need about {} for --epsilon {}; when --budget ends, or on "
                  "Ctrl-C, it reports what it has reached",
                  name_of(request.estimator), rough_time(seconds), request.epsilon));
}

std::string rough_time(double seconds) {
  constexpr std::array<std::pair<const char*, double>, 3> units{
      {{"day", 86400}, {"hour", 3600}, {"minute", 60}}};
  for (const auto& [unit, length] : units) {
    if (seconds >= 2 * length) {
      return counted(static_cast<std::uint64_t>(std::min(seconds / length + 0.5, 1e18)), unit);
    }
  }
  return fmt::format("{:.3g} seconds", seconds);
}

}  // namespace locus
