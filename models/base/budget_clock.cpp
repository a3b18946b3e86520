#include "locus/models/base/budget_clock.hpp"

#include <utility>

namespace locus {
namespace {

std::function<std::chrono::nanoseconds()> followed_clock;
std::chrono::steady_clock::time_point followed_origin;

}  // namespace

std::chrono::steady_clock::time_point budget_time() {
  return followed_clock ? followed_origin + followed_clock() : std::chrono::steady_clock::now();
}

void count_budgets_by(std::function<std::chrono::nanoseconds()> spent) {
  followed_origin = std::chrono::steady_clock::now() - spent();
  followed_clock = std::move(spent);
}

}  // namespace locus
