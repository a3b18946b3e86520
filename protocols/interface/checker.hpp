#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// What is the matter with a vertex, at some moment of a run.
struct Standing {
  bool stopped = false;
  /// It has crashed and not come back.
  bool down = false;
  bool byzantine = false;
  /// It has left the network, or not yet joined it.
  bool absent = false;

  bool is_correct() const { return !stopped && !down && !byzantine && !absent; }
  bool operator==(const Standing&) const = default;
};

/// A whole run at one moment, as a checker sees it.
struct Scene {
  /// `Local(run, v)` gives a vertex's identifier, input and present ports.
  RunSetup run;
  /// By vertex. That of a vertex which has stopped or is absent is empty.
  std::span<const Output> outputs;
  /// By vertex, or none if all are correct.
  std::span<const Standing> standings;
  /// Seconds since the start, or in the round style the round that has just ended.
  double now = 0;
  /// Grows whenever a link or a standing changes.
  std::uint64_t edition = 0;
  /// Whose outputs have changed since the last scene of this run. Not set in its first.
  std::span<const Vertex> changed;

  /// Every vertex and edge that ever exists.
  const Graph& graph() const { return *run.problem->graph; }
  Standing standing(Vertex v) const { return standings.empty() ? Standing() : standings[v]; }
  /// Where a port of `v` leads; nowhere if there is no such port, or it is down.
  std::optional<Vertex> neighbour(Vertex v, Port port) const {
    const Local local(run, v);
    if (port >= local.degree() || !local.is_up(port) || standing(v).absent) return std::nullopt;
    return graph().head(run.ports != nullptr ? (*run.ports)[v][port].arc
                                             : graph().first_arc(v) + port);
  }
};

/// What is wrong, or nothing.
using Complaint = std::optional<std::string>;
/// Numbers by name. One that is undefined at the moment is NaN.
using Measures = std::vector<std::pair<std::string, double>>;

/// Looks at one run from outside, and may remember what it has seen of it.
class Inspector {
 public:
  virtual ~Inspector() = default;

  /// At the end of a complete run.
  virtual Complaint check(const Scene& scene) = 0;
  /// Whenever an output has changed; in the round style, after each round.
  virtual Complaint invariant(const Scene& scene) = 0;
  /// After each round or at regular times, and at the end.
  virtual Measures measure(const Scene& scene) = 0;
};

/// Judges and measures runs. Immutable, so that many runs can share it.
class Checker {
 public:
  /// Which of an Inspector's functions do anything.
  struct Duties {
    bool check = false;
    bool invariant = false;
    bool measure = false;

    /// Whether it must see the run while that goes on.
    bool watches() const { return invariant || measure; }
  };

  virtual ~Checker() = default;
  virtual Duties duties() const = 0;
  virtual std::unique_ptr<Inspector> inspect() const = 0;
};

// These two stand apart, so that a plug-in which was built without them still loads.

/// An Inspector whose checker has conditions derives from this too.
class ConditionInspector {
 public:
  virtual ~ConditionInspector() = default;
  /// The names of those that are false. Each must be true again and again in an endless run, and at
  /// the end of a run that ends by itself. The name of an only one is empty.
  virtual std::vector<std::string> unmet(const Scene& scene) = 0;
};

/// A Checker that may have conditions derives from this too.
class MayHaveConditions {
 public:
  virtual ~MayHaveConditions() = default;
  virtual bool has_conditions() const = 0;
};

/// False for null.
bool has_conditions(const Checker* checker);
/// Whether it can find a run wrong. False for null.
bool judges(const Checker* checker);
/// As in: the condition '2 gets its turn'.
std::string condition_in_words(const std::string& name);
/// All that a checker says of a complete run. One that `is_cut_off` need not meet the conditions.
Complaint judge_end(const Checker& checker, Inspector& inspector, const Scene& scene,
                    bool is_cut_off);

/// Makes a Checker of a plain class that has any of Inspector's three functions, or `eventually`.
/// That is const, takes a Scene too, and returns a bool, or pairs of a name and a bool as a
/// std::map has. Each run gets a copy of the class.
template <class Rules>
class CheckerOf final : public Checker, public MayHaveConditions {
 public:
  explicit CheckerOf(Rules rules = {}) : rules_(std::move(rules)) {}

  Duties duties() const override { return {has_check, has_invariant, has_measure}; }
  bool has_conditions() const override { return has_eventually; }
  std::unique_ptr<Inspector> inspect() const override { return std::make_unique<Copy>(rules_); }

 private:
  static constexpr bool has_check = requires { &Rules::check; };
  static constexpr bool has_invariant = requires { &Rules::invariant; };
  static constexpr bool has_measure = requires { &Rules::measure; };
  static constexpr bool has_eventually = requires { &Rules::eventually; };
  static_assert(has_check || has_invariant || has_measure || has_eventually,
                "a checker defines check, invariant, eventually or measure");

  struct Copy final : Inspector, ConditionInspector {
    explicit Copy(Rules given) : rules(std::move(given)) {}

    Complaint check([[maybe_unused]] const Scene& scene) override {
      if constexpr (has_check) return rules.check(scene);
      return std::nullopt;
    }
    Complaint invariant([[maybe_unused]] const Scene& scene) override {
      if constexpr (has_invariant) return rules.invariant(scene);
      return std::nullopt;
    }
    Measures measure([[maybe_unused]] const Scene& scene) override {
      if constexpr (has_measure) return rules.measure(scene);
      return {};
    }
    std::vector<std::string> unmet([[maybe_unused]] const Scene& scene) override {
      std::vector<std::string> names;
      if constexpr (requires {
                      { std::as_const(rules).eventually(scene) } -> std::same_as<bool>;
                    }) {
        if (!std::as_const(rules).eventually(scene)) names.emplace_back();
      } else if constexpr (has_eventually) {
        for (const auto& [name, holds] : std::as_const(rules).eventually(scene)) {
          if (!holds) names.emplace_back(name);
        }
      }
      return names;
    }

    Rules rules;
  };

  Rules rules_;
};

}  // namespace locus
