#include "locus/harness/checking/hunt/hunt.hpp"

#include <algorithm>
#include <atomic>

#include "locus/actors/network/network.hpp"
#include "locus/harness/checking/hunt/shrink.hpp"
#include "locus/harness/checking/hunt/trial_drawer.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

class Hunter {
 public:
  Hunter(const TrialRunner& runner, DeadlineMonitor& deadline)
      : runner_(runner), execution_(runner.request().execution), deadline_(deadline) {}

  HuntResult run(std::uint32_t tries) {
    try {
      find_and_shrink(tries);
    } catch (const Interrupted&) {
      // What has been found is worth keeping.
      if (!result_.failure && !deadline_.has_run_out()) throw;
      result_.cut_short = true;
    }
    return result_;
  }

 private:
  static constexpr std::size_t most_steps_logged = 2000;

  /// What the tries of one search may be like.
  struct Bounds {
    std::uint32_t last_try = 0;
    std::uint32_t most_faults = 32;
    Time end = never;
  };

  struct Try {
    DrawnTrial drawn;
    Outcome outcome;
    std::vector<StepSighting> sightings;
  };

  void find_and_shrink(std::uint32_t tries) {
    const Trial plain = runner_.plain_trial();
    TurnLog log{most_steps_logged};
    const Outcome calm = runner_.run(plain, never, runner_.in_rounds() ? nullptr : &log);
    result_.tries = 1;
    result_.has_responses = calm.has_responses;
    if (calm.failed()) {
      result_.failure = {plain, calm};
    } else if (runner_.graph().vertex_count() > 0) {
      drawer_.emplace(runner_, pace_of(calm, log), log);
      rare_steps_.note(plain, sightings_in(log, runner_.protocol(), 0));
      result_.failure = search(result_.tries, {tries});
    }
    if (!result_.failure) return;
    result_.faults_at_first = result_.failure->trial.size();
    shrink(runner_, *result_.failure, deadline_);
    if (drawer_) look_for_smaller();
  }

  CalmRun pace_of(const Outcome& calm, const TurnLog& log) const {
    const Network network(runner_.graph(), execution_.network);
    CalmRun pace{.delay = std::max<Time>(10, network.typical_delay()),
                 .shortest_delay = network.shortest_delay(),
                 .length = calm.length.count(),
                 .rounds = calm.rounds};
    for (const LoggedTurn& step : log.turns) pace.step_times.push_back(step.now.count());
    std::ranges::sort(pace.step_times);
    return pace;
  }

  DrawnTrial draw(std::uint32_t index, const Bounds& bounds) {
    Random random(derive_seed(execution_.seed, "hunt", index));
    // Such a try runs to the end, so where others can stop early it costs as much as many. It is
    // what breaks a service that waits for majorities.
    const bool is_service = operations_judge(runner_.request().checking.checker) != nullptr;
    const std::uint32_t period = runner_.can_cut_short() ? 48 : (is_service ? 3 : 8);
    if (index % period == period - 1 && bounds.end == never && drawer_->can_tear())
      return drawer_->draw_torn(random);
    const bool by_priority = drawer_->has_priorities() && random.chance(0.25);
    const bool follows_lead = !by_priority && drawer_->has_kinds_to_aim() && random.chance(0.5);
    const auto lead = follows_lead ? rare_steps_.pick(random) : std::nullopt;
    // Few faults come first, since their failures are the easiest to understand.
    const std::uint32_t most_faults =
        std::min(bounds.most_faults, 1U << random.below(1 + std::min(index / 20, 5U)));
    DrawnTrial drawn = lead && lead->step.time < bounds.end
                           ? drawer_->draw_at(*lead, random)
                           : drawer_->draw(most_faults, by_priority, random);
    drawn.end = std::min(drawn.end, bounds.end);
    return drawn;
  }

  void make(Try& it) const {
    const bool is_logged = !runner_.in_rounds() && drawer_->has_kinds_to_aim();
    TurnLog log{most_steps_logged};
    it.outcome = runner_.run(it.drawn.trial, it.drawn.end, is_logged ? &log : nullptr);
    it.sightings = sightings_in(log, runner_.protocol(), it.drawn.fork);
  }

  /// Makes the tries from `next` on, and leaves `next` just past the first that fails.
  std::optional<FailedTrial> search(std::uint32_t& next, const Bounds& bounds) {
    while (next < bounds.last_try) {
      deadline_.progress("tries", next, bounds.last_try);
      // A batch learns from those before it, so its size must not depend on the threads.
      std::vector<Try> batch(std::min(bounds.last_try - next, std::clamp(next / 16, 8U, 256U)));
      for (std::uint32_t i = 0; i < batch.size(); ++i) batch[i].drawn = draw(next + i, bounds);
      std::atomic<std::size_t> first_failure = batch.size();
      parallel_for(batch.size(), execution_.threads, [&](std::size_t i) {
        if (i > first_failure) return;
        make(batch[i]);
        if (batch[i].outcome.failed()) first_failure = i;
      });
      for (Try& it : batch) {
        ++next;
        result_.has_responses |= it.outcome.has_responses;
        if (it.outcome.failed()) return FailedTrial{std::move(it.drawn.trial), it.outcome};
        rare_steps_.note(it.drawn.trial, it.sightings);
      }
    }
    return std::nullopt;
  }

  /// About how much there is to tell. A fault counts as ten steps of each vertex before a
  /// violation.
  std::size_t burden_of(const FailedTrial& failure) const {
    constexpr std::size_t fault = 10;
    std::size_t burden = fault * (failure.trial.size() + (failure.trial.link.loss > 0 ? 10 : 0));
    if (!runner_.can_cut_short() || failure.outcome.status != RunStatus::violated) return burden;
    TurnLog log{most_steps_logged};
    runner_.run(failure.trial, never, &log);
    return burden + log.turns.size() / runner_.graph().vertex_count();
  }

  /// Shrinking only leaves faults out. A few others, or earlier ones, may do the same harm.
  void look_for_smaller() {
    constexpr std::size_t light = 29;
    constexpr std::uint32_t further_tries = 300;
    drawer_->stop_random_faults();
    Bounds bounds{.last_try = result_.tries + further_tries, .most_faults = 2};
    std::size_t burden = burden_of(*result_.failure);
    for (std::uint32_t next = result_.tries; burden > light;) {
      const Outcome& outcome = result_.failure->outcome;
      if (runner_.can_cut_short() && outcome.status == RunStatus::violated) {
        bounds.end = outcome.length.count();
      }
      std::optional<FailedTrial> other = search(next, bounds);
      if (!other) return;
      if (other->outcome.kind != outcome.kind) continue;
      shrink(runner_, *other, deadline_);
      // Each shrinking costs about as much as so many tries.
      next += further_tries / 10;
      if (const std::size_t less = burden_of(*other); less < burden) {
        burden = less;
        result_.failure = std::move(other);
      }
    }
  }

  const TrialRunner& runner_;
  const Execution& execution_;
  DeadlineMonitor& deadline_;
  std::optional<TrialDrawer> drawer_;
  RareSteps rare_steps_;
  HuntResult result_;
};

}  // namespace

HuntResult hunt(const TrialRunner& runner, std::uint32_t tries, DeadlineMonitor& deadline) {
  return Hunter(runner, deadline).run(tries);
}

}  // namespace locus
