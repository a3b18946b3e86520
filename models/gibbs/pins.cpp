#include "locus/models/gibbs/pins.hpp"

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// A vertex's own name may hold a hyphen, so each is tried as the one between the ends.
Variable edge_named(std::string_view name, const Graph& graph, std::string_view pin) {
  std::optional<Variable> found;
  for (std::size_t at = name.find('-'); at != std::string_view::npos; at = name.find('-', at + 1)) {
    const auto from = graph.find_vertex(name.substr(0, at));
    const auto to = graph.find_vertex(name.substr(at + 1));
    if (const auto arc = from && to ? graph.find_arc(*from, *to) : std::nullopt) {
      if (found && *found != graph.edge_of(*arc)) {
        throw InputError("--pin {}: that name fits more than one edge", in_quotes(pin));
      }
      found = graph.edge_of(*arc);
    }
  }
  if (!found) {
    throw InputError("--pin {}: there is no such edge; name one by its ends, as in A-B=1",
                     in_quotes(pin));
  }
  return *found;
}

Variable variable_named(std::string_view name, const Instance& instance, std::string_view pin) {
  if (instance.variables_are_edges()) return edge_named(name, instance.graph, pin);
  if (const auto vertex = instance.graph.find_vertex(name)) return *vertex;
  throw InputError("--pin {}: there is no vertex named {}", in_quotes(pin), in_quotes(name));
}

}  // namespace

void apply_pins(const std::vector<std::string>& pins, const Instance& instance,
                ModelBuilder& builder) {
  for (const std::string_view pin : pins) {
    const std::size_t equals = pin.rfind('=');
    if (equals == std::string_view::npos) {
      throw InputError("--pin {}: write VERTEX=VALUE", in_quotes(pin));
    }
    const Variable v = variable_named(trim(pin.substr(0, equals)), instance, pin);
    const auto value = to_count(trim(pin.substr(equals + 1)));
    if (!value || *value >= builder.domain(v)) {
      throw InputError("--pin {}: the value must be a whole number from 0 to {}", in_quotes(pin),
                       builder.domain(v) - 1);
    }
    if (!builder.pin(v, static_cast<Value>(*value))) {
      throw InputError("--pin {}: that variable is already fixed to another value", in_quotes(pin));
    }
  }
}

}  // namespace locus
