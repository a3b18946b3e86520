#pragma once

#include <chrono>
#include <functional>

namespace locus {

/// The time to hold against the end of a budget. It is the steady clock's, unless it follows
/// another.
std::chrono::steady_clock::time_point budget_time();

/// Takes time off every budget, such as that which was spent in a debugger.
void excuse_from_budgets(std::chrono::nanoseconds pause);
std::chrono::nanoseconds time_excused();

/// From now on, budget_time() advances only as `spent` does. Call it before any thread starts.
void count_budgets_by(std::function<std::chrono::nanoseconds()> spent);

}  // namespace locus
