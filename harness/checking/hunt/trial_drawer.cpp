#include "locus/harness/checking/hunt/trial_drawer.hpp"

#include <algorithm>
#include <bit>

#include "locus/models/graph/numberings.hpp"

namespace locus {
namespace {

template <class T>
T one_of(const std::vector<T>& choices, Random& random) {
  return choices[random.below(choices.size())];
}

/// From 1 to `most`, with every order of magnitude as likely.
std::uint64_t of_any_magnitude(std::uint64_t most, Random& random) {
  const std::uint64_t least = std::uint64_t{1} << random.below(std::bit_width(most | 1U));
  return least + random.below(std::min(least, std::max(most, least) - least + 1));
}

}  // namespace

TrialDrawer::TrialDrawer(const TrialRunner& runner, CalmRun calm, const TurnLog& log)
    : runner_(runner),
      calm_(std::move(calm)),
      tick_(std::max<Time>(1, calm_.delay / 10)),
      priorities_(runner, log),
      inputs_(runner.search().each_input.empty() ? runner.request().task.problem.inputs
                                                 : runner.search().each_input) {
  for (const std::string& kind : runner.search().faults) {
    const std::optional<Fault> specimen = runner.specimen(kind);
    if (!specimen && kind != "churn") continue;
    // The many kinds that the links can hide do much the same, so the others count thrice.
    aimed_kinds_.insert(aimed_kinds_.end(),
                        specimen && is_masked(*specimen, runner.graph()) ? 1 : 3, kind);
  }
}

DrawnTrial TrialDrawer::draw(std::uint32_t most_faults, bool by_priority, Random& random) const {
  DrawnTrial drawn{.trial = runner_.plain_trial()};
  Trial& trial = drawn.trial;
  trial.seed = random.below(1'000'000'000);
  Time horizon = calm_.length + calm_.delay;
  // A short try is cheap, and an early failure is easy to understand.
  if (runner_.can_cut_short() && !calm_.step_times.empty() && random.chance(0.85)) {
    const auto first = std::ranges::upper_bound(calm_.step_times, 0) - calm_.step_times.begin();
    const std::size_t last = calm_.step_times.size() - 1;
    const std::size_t step =
        std::min<std::size_t>(last, first + of_any_magnitude(last, random) - 1);
    stretch_delay(trial.link, random);
    horizon = calm_.step_times[step] + 2 * std::max(calm_.delay, trial.link.delay.count());
    drawn.end = std::min(2 * horizon, runner_.request().execution.limits.end_time - 1);
  }
  by_priority &= priorities_.are_allowed(drawn.end == never);
  const std::vector<std::string> kinds =
      by_priority && random.chance(0.5) ? std::vector<std::string>() : draw_kinds(trial, random);

  const auto anyone = [&] {
    return static_cast<Vertex>(random.below(runner_.graph().vertex_count()));
  };
  Vertex vertex = anyone();
  draw_problem(trial, vertex, random);
  if (by_priority) {
    trial.holds =
        priorities_.draw(random.chance(0.75) ? horizon : draw_length(horizon, random), random);
  }
  if (kinds.empty()) return drawn;
  // The lower bounds of consensus hand a secret down a chain of vertices, of which one fails in
  // each round.
  const bool is_chained = runner_.in_rounds() && random.chance(0.3);
  const std::optional<std::uint32_t> most_faulty = runner_.search().max_faulty;
  std::uint64_t count = 1 + random.below(most_faults);
  if (most_faulty && random.chance(0.5))
    count = std::max<std::uint64_t>(count, std::min(*most_faulty, 32U));
  for (std::uint32_t link = 0; link < count; ++link) {
    const std::set<Vertex> failing = trial.failing_vertices();
    const bool is_full = !failing.empty() && failing.size() >= most_faulty.value_or(no_limit);
    if (is_full && random.chance(0.7)) {
      vertex = one_of(std::vector(failing.begin(), failing.end()), random);
    }
    FaultAim aim = aim_at(vertex, random);
    for (int tries = 0;
         is_chained && tries < 8 && failing.contains(aim.peer) && !aim.receivers.empty(); ++tries) {
      aim.peer = one_of(aim.receivers, random);
    }
    aim.is_chained = is_chained;
    aim.time.start = tick_ * static_cast<Time>(random.below(horizon / tick_));
    aim.time.end = aim.time.start + draw_length(4 * horizon, random);
    aim.rounds.start = is_chained ? link : static_cast<Moment>(random.below(calm_.rounds + 1));
    aim.rounds.end = aim.rounds.start + static_cast<Moment>(of_any_magnitude(calm_.rounds, random));
    strike(trial, one_of(kinds, random), aim);
    vertex = is_chained ? aim.peer : anyone();
  }
  return drawn;
}

DrawnTrial TrialDrawer::draw_torn(Random& random) const {
  DrawnTrial drawn{.trial = runner_.plain_trial()};
  Trial& trial = drawn.trial;
  trial.seed = random.below(1'000'000'000);
  draw_problem(trial, static_cast<Vertex>(random.below(runner_.graph().vertex_count())), random);
  draw_delays(trial.link, random);
  trial.holds = priorities_.tear_broadcast(calm_.length + calm_.delay, calm_.delay, random);
  return drawn;
}

DrawnTrial TrialDrawer::draw_at(const RareSteps::Lead& lead, Random& random) const {
  const StepSighting& step = lead.step;
  DrawnTrial drawn{.trial = *lead.trial, .fork = step.time - 1};
  const std::vector<Fault>& own = runner_.request().execution.network.faults;
  std::erase_if(drawn.trial.faults, [&](const Fault& fault) {
    return when_of(fault).period.start > step.time && std::ranges::count(own, fault) == 0;
  });
  Time latest = step.time;
  for (int left = random.chance(0.75) ? 1 : 2; left > 0; --left) {
    const bool is_before =
        random.chance(step.view == StepSighting::View::change_of_mind ? 0.85 : 0.5);
    const std::string kind = one_of(aimed_kinds_, random);
    const std::optional<Fault> specimen = runner_.specimen(kind);
    // A fault of a link that comes before the step strikes the message that prompts it.
    const bool turns_round =
        is_before && step.sender && specimen && vertices_of(*specimen).size() == 2;
    FaultAim aim = aim_at(turns_round ? *step.sender : step.vertex, random);
    aim.peer = turns_round ? step.vertex : step.receiver.value_or(aim.peer);
    const bool is_brief = random.chance(0.7);
    aim.time.start = is_before ? std::max<Time>(0, step.time - 2) : step.time + 1;
    aim.time.end = aim.time.start + (is_brief ? 1 : draw_length(2 * step.time, random));
    if (strike(drawn.trial, kind, aim)) latest = std::max(latest, aim.time.end);
  }
  drawn.end = latest + 10 * std::max(calm_.delay, drawn.trial.link.delay.count()) +
              draw_length(4 * step.time, random);
  // An invariant must hold whatever the delay, but a final check may count on the scenario's.
  if (drawn.trial.link.delay != runner_.request().execution.network.link.delay ||
      (!drawn.trial.holds.empty() && !priorities_.are_allowed(true))) {
    drawn.end = std::min(drawn.end, runner_.request().execution.limits.end_time - 1);
  } else if (random.chance(0.1)) {
    drawn.end = never;
  }
  return drawn;
}

/// Sets the options of the links, and returns the kinds that are left to aim.
std::vector<std::string> TrialDrawer::draw_kinds(Trial& trial, Random& random) const {
  // Some flaws show only in the absence of other faults, so each try leaves some kinds out.
  std::vector<std::string> chosen = runner_.search().faults;
  if (chosen.empty()) return chosen;
  random.shuffle(std::span(chosen));
  chosen.resize(1 + random.below(chosen.size()));

  std::vector<std::string> aimed;
  for (const std::string& kind : chosen) {
    const auto option = std::ranges::find(link_options(), kind, &LinkOption::name);
    const bool is_chance = option != link_options().end() && random_faults_ &&
                           runner_.freedom().unset_link_options.contains(kind);
    if (kind == "delay") {
      draw_delays(trial.link, random);
    } else if (std::ranges::count(aimed_kinds_, kind) > 0 && (!is_chance || random.chance(0.5))) {
      aimed.push_back(kind);
    } else if (is_chance) {
      option->field.set(trial.link, one_of<double>({0.01, 0.05, 0.2, 0.4}, random));
    }
  }
  return aimed;
}

/// Timers race with messages only where those take about as long.
void TrialDrawer::stretch_delay(LinkProfile& link, Random& random) const {
  if (!runner_.search().allows("delay") || runner_.request().checking.within != never ||
      !runner_.freedom().unset_link_options.contains("delay") || random.chance(0.5)) {
    return;
  }
  Time longest_pause = 0;
  for (std::size_t i = 1; i < calm_.step_times.size(); ++i) {
    longest_pause = std::max(longest_pause, calm_.step_times[i] - calm_.step_times[i - 1]);
  }
  link.delay *=
      std::max<Time>(1, longest_pause / one_of<Time>({4, 12}, random) / link.delay.count());
}

void TrialDrawer::draw_delays(LinkProfile& link, Random& random) const {
  const std::set<std::string_view>& unset = runner_.freedom().unset_link_options;
  if (!unset.contains("jitter")) return;
  const Time tenth = unset.contains("delay") ? link.delay.count() / 10 : tick_;
  link.jitter = Duration(std::min(tenth * one_of<Time>({1, 5, 9, 30}, random),
                                  calm_.shortest_delay * static_cast<Time>(widest_jitter)));
  if (!unset.contains("distribution") || random.chance(0.5)) return;
  using enum Distribution;
  link.distribution = one_of<Distribution>({normal, exponential, pareto}, random);
}

void TrialDrawer::draw_problem(Trial& trial, Vertex odd_one, Random& random) const {
  random.shuffle(std::span(trial.ids));
  if (!trial.ports.empty()) trial.ports = random_numbering(runner_.graph(), random.bits());
  const std::vector<std::string>& values = runner_.search().each_input;
  if (values.empty()) return;
  // Validity shows where all agree, and a lost value where one does not; chance gives few of those.
  const bool are_alike = random.chance(0.5);
  const std::string usual = one_of(values, random);
  for (Vertex v = 0; v < trial.inputs.size(); ++v) {
    trial.inputs[v] = are_alike && v != odd_one ? usual : one_of(values, random);
  }
}

FaultAim TrialDrawer::aim_at(Vertex vertex, Random& random) const {
  const Graph& graph = runner_.graph();
  FaultAim aim{.graph = graph,
               .random = random,
               .in_rounds = runner_.in_rounds(),
               .has_adversary = runner_.request().execution.adversary != nullptr,
               .vertex = vertex,
               .inputs = inputs_};
  if (runner_.request().task.problem.reach_all) {
    for (Vertex u = 0; u < graph.vertex_count(); ++u) {
      if (u != vertex) aim.receivers.push_back(u);
    }
  } else {
    aim.receivers.assign(graph.neighbours(vertex).begin(), graph.neighbours(vertex).end());
    std::ranges::sort(aim.receivers);
  }
  aim.peer = aim.receivers.empty() ? vertex : one_of(aim.receivers, random);
  return aim;
}

Time TrialDrawer::draw_length(Time longest, Random& random) const {
  constexpr Duration hundred_hours = std::chrono::hours(100);
  return tick_ * static_cast<Time>(
                     of_any_magnitude(std::min(longest, hundred_hours.count()) / tick_, random));
}

bool TrialDrawer::strike(Trial& trial, const std::string& kind, const FaultAim& aim) const {
  Trial struck = trial;
  if (kind == "churn") {
    add_absence(struck, aim);
  } else if (kind == faults::Byzantine::kind && !runner_.search().lies.empty()) {
    add_traitor(struck, aim);
  } else {
    const Fault& fault = struck.faults.emplace_back(find_drawing(kind)->draw(aim));
    const bool needs_link = vertices_of(fault).size() == 2 && aim.receivers.empty();
    if (needs_link || std::ranges::count(trial.faults, fault) > 0) return false;
  }
  const std::size_t failing = struck.failing_vertices().size();
  const bool is_too_many = failing > runner_.search().max_faulty.value_or(no_limit) &&
                           failing > trial.failing_vertices().size();
  const std::uint32_t strikes = struck.most_strikes(aim.graph);
  const bool is_too_often = strikes > runner_.search().max_strikes.value_or(no_limit) &&
                            strikes > trial.most_strikes(aim.graph);
  const bool is_idle = struck.has_idle_restart(aim.graph) && !trial.has_idle_restart(aim.graph);
  if (is_too_many || is_too_often || is_idle || !runner_.is_possible(struck)) return false;
  trial = std::move(struck);
  return true;
}

void TrialDrawer::add_traitor(Trial& trial, const FaultAim& aim) const {
  if (std::ranges::count(trial.traitors, aim.vertex) > 0) return;
  trial.traitors.push_back(aim.vertex);
  constexpr std::uint32_t most_for_each = 32;
  const std::uint32_t first = aim.in_rounds ? 0 : 1;
  const std::uint32_t count = std::clamp(calm_.rounds, 1U, most_for_each);
  // One more than there are lies stands for silence.
  const std::size_t choices = runner_.search().lies.size() + 1;
  const bool is_steady = aim.random.chance(0.5);
  for (const Vertex to : aim.receivers) {
    std::size_t value = aim.random.below(choices);
    for (std::uint32_t number = first; number < first + count; ++number) {
      if (!is_steady) value = aim.random.below(choices);
      if (value + 1 < choices) trial.lies.push_back({aim.vertex, to, number, value});
    }
    for (auto extra = aim.in_rounds ? 0 : aim.random.below(runner_.search().extra_lies + 1);
         extra > 0; --extra) {
      if (!is_steady) value = aim.random.below(choices);
      const auto ticks =
          aim.random.chance(0.5) ? 0 : aim.random.below((calm_.length + calm_.delay) / tick_);
      if (value + 1 < choices)
        trial.lies.push_back({aim.vertex, to, 0, value, tick_ * static_cast<Time>(ticks)});
    }
  }
}

/// An edge or a vertex goes, and comes back.
void TrialDrawer::add_absence(Trial& trial, const FaultAim& aim) const {
  using enum Change::Kind;
  const auto [start, end] = aim.seen().period;
  const auto neighbours = aim.graph.neighbours(aim.vertex);
  if (aim.graph.find_arc(aim.vertex, aim.peer) && aim.random.chance(0.5)) {
    trial.changes.push_back({remove_edge, start, aim.vertex, {aim.peer}});
    trial.changes.push_back({add_edge, end, aim.vertex, {aim.peer}});
  } else {
    trial.changes.push_back({leave, start, aim.vertex, {}});
    trial.changes.push_back({join, end, aim.vertex, {neighbours.begin(), neighbours.end()}});
  }
}

}  // namespace locus
