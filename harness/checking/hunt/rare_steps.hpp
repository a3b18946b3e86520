#pragma once

#include <array>
#include <map>
#include <memory>

#include "locus/harness/checking/hunt/trial.hpp"

namespace locus {

/// A step of an event-style run.
struct StepSighting {
  enum class View : std::uint8_t {
    alone,
    /// With the vertex's step before.
    pair,
    /// With the other answer that the vertex last gave to the like: its state has decided.
    change_of_mind,
  };

  /// What prompted it and what it sent, without their numbers.
  std::string shape;
  View view = View::alone;
  Vertex vertex = 0;
  std::optional<Vertex> sender;
  std::optional<Vertex> receiver;
  Time time = 0;
  /// How many steps of the run came before.
  std::size_t place = 0;
};

/// The first step of each shape, of those after the time `since`.
std::vector<StepSighting> sightings_in(const TurnLog& log, const Protocol& protocol, Time since);

/// Steps that few tries have taken, such as refusing a vote, are where a protocol handles a race.
/// A fault just before or after one is far likelier to matter than one at a random time.
class RareSteps {
 public:
  /// A step, and a trial that leads to it.
  struct Lead {
    std::shared_ptr<const Trial> trial;
    StepSighting step;
    /// Lower for an early step with few faults; it rises with each use.
    std::size_t cost = 0;
  };

  void note(const Trial& trial, const std::vector<StepSighting>& sightings);
  /// A shape is the likelier, the rarer it is, the less it has been picked and the sooner it comes.
  std::optional<Lead> pick(Random& random);

 private:
  struct Shape {
    double weight() const;

    /// Grows with the tries that aim at it, and with the square root of those that have it.
    double attention = 1;
    std::vector<Lead> leads;
  };

  /// By view.
  std::array<std::map<std::string, Shape>, 3> shapes_;
};

}  // namespace locus
