#include "locus/harness/inference/counting/exact_report.hpp"

#include <cmath>
#include <numbers>

namespace locus {

void report_exact_count(Report& report, const ExactCount& count) {
  report.set_text("method", count.method);
  for (const char* key : {"log_z", "log_z_low", "log_z_high"}) report.set_number(key, count.log_z);
  if (count.digits) {
    report.set_text("count", *count.digits);
  } else {
    report.set_null("count");
  }
  report.set_text("guarantee/kind", "exact");
  for (const char* key : {"schedule_length", "sweeps", "rounds"}) report.set_count(key, 0);

  report.line("method", fmt::format("{} ({}), exact", count.method, count.effort));
  if (count.log_z == log_zero) {
    report.line("count", "0: no state has a positive weight");
    return;
  }
  report.line(count.digits ? "count" : "Z", count.digits.value_or(z_text(count.log_z)));
  report.line("ln Z", fmt::format("{:.12g}", count.log_z));
}

std::string z_text(double log_z, int digits) {
  if (std::abs(log_z) < 700) return fmt::format("{:.{}g}", std::exp(log_z), digits);
  const double log10_z = log_z / std::numbers::ln10;
  // The exponent uses up some of a double's digits.
  const int decimals =
      std::max(0, std::min(digits - 1, 12 - static_cast<int>(std::log10(std::abs(log_z)))));
  const double exponent = std::floor(log10_z + 0.2 * std::pow(10, -decimals));
  return fmt::format("{:.{}f}e{:+.0f}", std::pow(10, log10_z - exponent), decimals, exponent);
}

}  // namespace locus
