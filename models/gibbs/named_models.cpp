#include "locus/models/gibbs/named_models.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "locus/models/base/error.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/gibbs/pins.hpp"

namespace locus {
namespace {

struct Entry {
  Family family;
  ModelUsage usage;
  /// Separated by commas.
  std::string_view keys;

  std::string_view name() const { return usage.form.substr(0, usage.form.find_first_of(":[")); }
};

constexpr std::array<Entry, 12> entries{{
    {Family::coloring, {"coloring:q=Q", "proper colourings"}, "q"},
    {Family::list_coloring, {"list-coloring:lists=FILE", "proper list colourings"}, "lists"},
    {Family::hardcore, {"hardcore[:lambda=L]", "independent sets"}, "lambda"},
    {Family::hardcore, {"independent-set", "independent sets"}, ""},
    {Family::vertex_cover, {"vertex-cover[:lambda=L]", "vertex covers"}, "lambda"},
    {Family::ising, {"ising:beta=BETA[,field=H]", "the Ising model"}, "beta,field"},
    {Family::potts, {"potts:q=Q,beta=BETA", "the Potts model"}, "q,beta"},
    {Family::homomorphism, {"homomorphism:target=GRAPH", "homomorphisms"}, "target"},
    {Family::dominating_set, {"dominating-set[:lambda=L]", "dominating sets"}, "lambda"},
    {Family::maximal_independent_set, {"maximal-independent-set", "maximal independent sets"}, ""},
    {Family::matching, {"matching[:lambda=L]", "matchings"}, "lambda"},
    {Family::perfect_matching, {"perfect-matching", "perfect matchings"}, ""},
}};

/// Keeps sums of log weights far from the range, and the resolution, of a double.
constexpr double max_exponent = 1e6;

Value read_q(const Spec& spec) {
  const std::uint64_t q = spec.count("q");
  if (q == 0) spec.fail("q must be at least 1");
  if (q > max_domain) throw Refusal("q is {}; the limit is {}", q, with_commas(max_domain));
  return static_cast<Value>(q);
}

double read_exponent(const Spec& spec, std::string_view key, std::optional<double> fallback = {}) {
  const double number = spec.number(key, fallback);
  if (std::abs(number) > max_exponent) spec.fail(fmt::format("{} must be within ±1e6", key));
  return number;
}

/// A path or a generator may hold commas of its own, so it takes the rest of the text.
std::string read_source(const Spec& spec, std::string_view key) {
  const std::string_view argument = spec.argument();
  const std::size_t equals = argument.find('=');
  if (equals == std::string_view::npos || lower_case(trim(argument.substr(0, equals))) != key ||
      trim(argument.substr(equals + 1)).empty()) {
    spec.fail(fmt::format("{}=... is missing", key));
  }
  return std::string(trim(argument.substr(equals + 1)));
}

void read_parameters(const Spec& spec, const Entry& entry, NamedModel& named) {
  std::vector<std::string> keys;
  for (const std::string_view key : split(entry.keys, ',')) {
    if (!key.empty()) keys.emplace_back(key);
  }
  spec.allow(keys);
  ModelParameters& parameters = named.parameters;
  std::vector<std::string> shown;
  for (const std::string& key : keys) {
    if (key == "q") parameters.q = read_q(spec);
    if (key == "beta") parameters.beta = read_exponent(spec, key);
    if (key == "field") parameters.field = read_exponent(spec, key, 0);
    if (key == "lambda") parameters.lambda = spec.number(key, 1);
    if (const auto given = spec.find(key)) shown.push_back(key + " = " + *given);
  }
  if (parameters.lambda < 0) spec.fail("lambda is a weight, and must not be negative");
  if (!shown.empty()) named.description += " (" + join(shown, ", ") + ")";
}

void add_on_vertices(ModelBuilder& builder, Table table) {
  const TableIndex index = builder.add_table(std::move(table));
  for (Variable v = 0; v < builder.variable_count(); ++v) builder.add_factor({v}, index);
}

void add_on_edges(ModelBuilder& builder, const Graph& graph, Table table) {
  const TableIndex index = builder.add_table(std::move(table));
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    for (const Vertex other : graph.neighbours(v)) {
      if (v < other) builder.add_factor({v, other}, index);
    }
  }
}

/// One count factor for each vertex, over the scope that `scope_of(vertex, scope)` fills.
template <class ScopeOf>
void add_counts(ModelBuilder& builder, const Graph& graph, std::int64_t fewest, std::int64_t most,
                const ScopeOf& scope_of) {
  std::map<std::size_t, TableIndex> by_arity;
  std::vector<Variable> scope;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    scope.clear();
    scope_of(v, scope);
    const auto [place, is_new] = by_arity.try_emplace(scope.size());
    if (is_new) {
      const auto arity = static_cast<std::uint32_t>(scope.size());
      place->second = builder.add_table(Table::count(arity, fewest, most));
    }
    builder.add_factor(scope, place->second);
  }
}

void add_domination(ModelBuilder& builder, const Graph& graph) {
  add_counts(builder, graph, 1, graph.vertex_count(), [&](Vertex v, std::vector<Variable>& scope) {
    scope.push_back(v);
    scope.insert(scope.end(), graph.neighbours(v).begin(), graph.neighbours(v).end());
  });
}

void add_matching(ModelBuilder& builder, const Graph& graph, std::int64_t fewest) {
  add_counts(builder, graph, fewest, 1, [&](Vertex v, std::vector<Variable>& scope) {
    for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
      scope.push_back(graph.edge_of(arc));
    }
  });
}

void add_lists(ModelBuilder& builder, const NamedModel& named) {
  std::map<std::vector<Value>, TableIndex> indicators;
  for (Variable v = 0; v < builder.variable_count(); ++v) {
    const auto [place, is_new] = indicators.try_emplace(named.lists.at(v));
    if (is_new) {
      std::vector<double> weights(named.parameters.q);
      for (const Value colour : named.lists[v]) weights.at(colour) = 1;
      place->second = builder.add_table(Table::of_weights({named.parameters.q}, weights));
    }
    builder.add_factor({v}, place->second);
  }
}

Table adjacency_table(const Graph& target) {
  const std::vector<Value> domains(2, target.vertex_count());
  const std::size_t q = target.vertex_count();
  std::vector<double> weights(dense_size(domains));
  for (Arc arc = 0; arc < target.arc_count(); ++arc) {
    weights[target.tail(arc) * q + target.head(arc)] = 1;
  }
  for (const Vertex v : target.looped_vertices()) weights[v * q + v] = 1;
  return Table::of_weights(domains, weights);
}

}  // namespace

std::vector<ModelUsage> model_usage() {
  std::vector<ModelUsage> lines(entries.size());
  std::ranges::transform(entries, lines.begin(), &Entry::usage);
  return lines;
}

std::vector<std::string> model_names() {
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Entry::name);
  return names;
}

NamedModel parse_named_model(std::string_view text) {
  const Spec spec(text);
  std::string name = spec.name();
  if (name.ends_with("colouring")) name.erase(name.size() - 5, 1);
  const auto* entry = std::ranges::find(entries, name, &Entry::name);
  if (entry == entries.end()) {
    const std::string hint = suggestion(name, model_names());
    throw InputError("{} is neither a file nor a model{}", in_quotes(text),
                     hint.empty() ? "; the models are " + join(model_names(), ", ") : hint);
  }
  NamedModel named;
  named.parameters.family = entry->family;
  named.description = entry->usage.meaning;
  if (entry->family == Family::list_coloring || entry->family == Family::homomorphism) {
    named.source = read_source(spec, entry->keys);
    named.description += fmt::format(" ({} = {})", entry->keys, printable(named.source));
  } else {
    read_parameters(spec, *entry, named);
  }
  return named;
}

ModelBuilder named_factors(const Graph& graph, const NamedModel& named) {
  const auto [family, q, lambda, beta, field] = named.parameters;
  const bool on_edges = family == Family::matching || family == Family::perfect_matching;
  ModelBuilder builder(on_edges ? graph.edge_count() : graph.vertex_count(), q);
  if (lambda != 1) add_on_vertices(builder, Table::of_weights({2}, {1, lambda}));
  if (field != 0) {
    add_on_vertices(builder,
                    Table::dense({2}, {Weight::from_log(-field), Weight::from_log(field)}));
  }
  switch (family) {
    case Family::list_coloring:
      add_lists(builder, named);
      [[fallthrough]];
    case Family::coloring:
      add_on_edges(builder, graph, Table::agreement(q, Weight::of(0), Weight::of(1)));
      break;
    case Family::maximal_independent_set:
      add_domination(builder, graph);
      [[fallthrough]];
    case Family::hardcore:
      add_on_edges(builder, graph, Table::count(2, 0, 1));
      break;
    case Family::vertex_cover:
      add_on_edges(builder, graph, Table::count(2, 1, 2));
      break;
    case Family::ising:
    case Family::potts:
      add_on_edges(builder, graph,
                   Table::agreement(q, Weight::from_log(beta),
                                    Weight::from_log(family == Family::ising ? -beta : 0)));
      break;
    case Family::homomorphism:
      add_on_edges(builder, graph, adjacency_table(named.target));
      break;
    case Family::dominating_set:
      add_domination(builder, graph);
      break;
    case Family::matching:
    case Family::perfect_matching:
      add_matching(builder, graph, family == Family::perfect_matching ? 1 : 0);
      break;
    case Family::factor_graph:
      break;
  }
  return builder;
}

Instance bare_instance(Graph graph, const NamedModel& named) {
  Instance instance{std::move(graph), {}, named.parameters, named.description, {}};
  if (instance.variables_are_edges()) instance.variable_edges = instance.graph.edges();
  return instance;
}

Instance named_instance(Graph graph, const NamedModel& named,
                        const std::vector<std::string>& pins) {
  Instance instance = bare_instance(std::move(graph), named);
  ModelBuilder builder = named_factors(instance.graph, named);
  apply_pins(pins, instance, builder);
  instance.model = std::move(builder).build();
  return instance;
}

Instance named_instance(Graph graph, std::string_view text, const std::vector<std::string>& pins) {
  const NamedModel named = parse_named_model(text);
  if (!named.source.empty()) throw std::invalid_argument("this model needs load_instance");
  return named_instance(std::move(graph), named, pins);
}

}  // namespace locus
