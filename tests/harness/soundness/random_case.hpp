#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "harness/soundness/random_protocol.hpp"
#include "locus/harness/checking/explore/request.hpp"
#include "locus/harness/hosting/comparable_states.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/models/graph/numberings.hpp"

namespace locus::test {

inline std::uint64_t case_count(std::uint64_t usual) {
  const char* asked = std::getenv("LOCUS_CASES");  // NOLINT(concurrency-mt-unsafe)
  return asked != nullptr ? std::stoull(asked) : usual;
}

/// Each scene that a checker is shown, in words. That of a run's end begins with "end".
using Sights = std::set<std::string>;

/// Collects what it is shown, and complains of one sight.
class Witness final : public Checker {
 public:
  explicit Witness(bool watches) : watches_(watches) {}

  Duties duties() const override { return {true, watches_}; }
  std::unique_ptr<Inspector> inspect() const override { return std::make_unique<Eye>(*this); }

  mutable Sights seen;
  std::string unwanted;

 private:
  struct Eye final : Inspector, ComparableMemory {
    explicit Eye(const Witness& owner) : witness(owner) {}

    Complaint check(const Scene& scene) override { return see("end", scene); }
    Complaint invariant(const Scene& scene) override { return see("midway", scene); }
    Measures measure(const Scene& /*scene*/) override { return {}; }
    std::optional<std::string> memory_digest() override { return ""; }
    bool watch_clock() override { return true; }
    bool has_read_clock() const override { return false; }

    Complaint see(std::string words, const Scene& scene) const {
      const bool is_end = words == "end";
      for (Vertex v = 0; v < scene.outputs.size(); ++v) {
        const Standing it = scene.standing(v);
        words += fmt::format(
            " | {}{}{}{}{}", it.byzantine ? "traitor" : to_json_text(scene.outputs[v]),
            it.stopped && !it.byzantine ? " stopped" : "", it.down && !it.byzantine ? " down" : "",
            it.absent ? " absent" : "", is_end && it.is_correct() ? " to" : "");
        for (Port port = 0; is_end && it.is_correct() && port < Local(scene.run, v).degree();
             ++port) {
          words += fmt::format(" {}", scene.neighbour(v, port).value_or(9));
        }
      }
      witness.seen.insert(words);
      return words == witness.unwanted ? Complaint(words) : std::nullopt;
    }

    const Witness& witness;
  };

  bool watches_;
};

/// A random protocol on a small graph, with random options for a search.
struct RandomCase {
  explicit RandomCase(std::uint64_t number) : seed(number) {
    Random dice(derive_seed(number, "case"));
    const bool in_rounds = dice.chance(0.4);
    const Style style =
        in_rounds ? Style::rounds : (dice.chance(0.15) ? Style::events_until_halt : Style::events);
    const auto links = static_cast<LinkMode>(dice.below(3));
    witness = std::make_shared<Witness>(dice.chance(0.5));

    SearchOptions& options = request.options;
    std::vector<std::string> kinds{"stop",          "omit",  "amnesia",
                                   "corrupt-state", "churn", "byzantine"};
    if (!in_rounds)
      kinds.insert(kinds.end(), {"slow", "crash", "loss", "duplicate", "cut", "partition"});
    dice.shuffle(std::span(kinds));
    kinds.resize(dice.chance(0.6) ? 1 : 2);
    options.faults = kinds;
    // Larger cases would take most of the time, and have nothing that the smaller lack.
    const bool is_wide = options.allows("churn") || options.allows("byzantine");
    const bool is_large = dice.chance(kinds.size() > 1 && is_wide ? 0 : 0.4);
    options.max_faulty = !is_wide && dice.chance(0.4) ? 2 : 1;
    options.max_strikes =
        !is_large && kinds.size() == 1 && options.max_faulty == 1 && dice.chance(0.4) ? 2 : 1;
    options.extra_lies = 1;
    if (options.allows("byzantine")) options.lies = {"0", "2"};

    Scenario& scenario = request.scenario;
    const char* graph = is_large ? (is_wide || dice.chance(0.6) ? "path:3" : "complete:3")
                                 : (dice.chance(0.9) ? "path:2" : "path:1");
    scenario.graph = scenario.task.network.graph = std::make_shared<Graph>(generate_graph(graph));
    scenario.task.protocol = std::make_shared<RandomProtocol>(seed, style);
    scenario.task.problem = {.graph = scenario.graph.get(),
                             .ids = Ids::sequential,
                             .reach_all = !is_large && options.max_strikes == 1 &&
                                          !options.allows("byzantine") && dice.chance(0.25)};
    if (number % 2 == 1)
      scenario.task.problem.number_ports(random_numbering(*scenario.graph, seed));
    scenario.task.checker = witness;
    scenario.checking.checker = witness.get();
    scenario.execution.needs_every_vertex = false;
    scenario.execution.network.links = in_rounds ? LinkMode::reliable : links;
    scenario.execution.network.reach_all = scenario.task.problem.reach_all;
    scenario.execution.network.link.delay = std::chrono::milliseconds(1);
    if (in_rounds && dice.chance(0.25)) scenario.execution.limits.last_round = 1 + dice.below(3);

    exploring::Powers& powers = request.rules.powers;
    request.rules.links = scenario.execution.network.links;
    request.rules.last_round = scenario.execution.limits.last_round;
    request.rules.checker = witness.get();
    powers = {.max_faulty = *options.max_faulty,
              .strikes = *options.max_strikes,
              .lie_texts = options.lies,
              .extra_lies = options.extra_lies};
    for (const std::string& lie : options.lies)
      powers.lies.push_back(RandomProtocol::word(std::stoi(lie)));
    for (const std::string& kind : kinds)
      powers.add(kind, *scenario.task.protocol, request.rules.links);
    request.scenario_on = [this](std::size_t) { return request.scenario; };
    request.max_depth = 1000;
    request.memory = std::uint64_t{1} << 30U;
    request.budget = std::chrono::hours(1);
    name = fmt::format("case {}: {} on {}, {} links, {}, {} faulty, {} strikes{}", number,
                       in_rounds ? "rounds" : "events", graph, name_of(request.rules.links),
                       fmt::join(kinds, " and "), powers.max_faulty, powers.strikes,
                       scenario.task.problem.reach_all ? ", reach all" : "");
  }
  RandomCase(const RandomCase&) = delete;
  RandomCase& operator=(const RandomCase&) = delete;

  const Graph& graph() const { return *request.scenario.graph; }
  Style style() const { return request.scenario.task.protocol->style(); }
  bool in_rounds() const { return style() == Style::rounds; }

  std::uint64_t seed;
  std::string name;
  std::shared_ptr<Witness> witness;
  exploring::Request request;
};

}  // namespace locus::test
