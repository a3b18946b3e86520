#pragma once

#include <span>
#include <vector>

#include "locus/models/gibbs/table.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// What one vertex knows of a Gibbs model: its own weights, and the factors that it is in.
/// The tables last as long as the protocol. Their weights are those of Table::relative.
struct Share {
  /// In a scope, the vertex itself.
  static constexpr Port self = ~Port{0};

  struct Term {
    /// Who holds each position of the table: a port, or `self`.
    std::vector<Port> scope;
    const Table* table = nullptr;
  };

  const Table* unary = nullptr;
  std::vector<Term> factors;
  /// The vertex's value in the chain's first state.
  Value start = 0;

  Value values() const { return static_cast<Value>(unary->entry_count()); }
  /// A weight for each own value, given the neighbours' values by port. The largest is 1, unless
  /// no value is possible, and then all are 0.
  std::vector<double> conditional(std::span<const Value> neighbours) const;
};

/// Hands each vertex its Share.
class Shares {
 public:
  virtual ~Shares() = default;
  virtual Share of(const RunSetup& run, Vertex vertex) const = 0;
};

}  // namespace locus
