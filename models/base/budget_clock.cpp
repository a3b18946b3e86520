#include "locus/models/base/budget_clock.hpp"

#include <atomic>
#include <utility>

namespace locus {
namespace {

std::function<std::chrono::nanoseconds()> followed_clock;
std::chrono::steady_clock::time_point followed_origin;
std::atomic<std::chrono::nanoseconds::rep> excused = 0;

}  // namespace

std::chrono::steady_clock::time_point budget_time() {
  const auto now =
      followed_clock ? followed_origin + followed_clock() : std::chrono::steady_clock::now();
  return now - std::chrono::nanoseconds(excused.load(std::memory_order_relaxed));
}

void excuse_from_budgets(std::chrono::nanoseconds pause) {
  excused += pause.count();
}

std::chrono::nanoseconds time_excused() {
  return std::chrono::nanoseconds(excused.load());
}

void count_budgets_by(std::function<std::chrono::nanoseconds()> spent) {
  followed_origin = std::chrono::steady_clock::now() - spent();
  followed_clock = std::move(spent);
}

}  // namespace locus
