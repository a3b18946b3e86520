#include "locus/models/gibbs/named_models.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <map>

#include "locus/models/base/error.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/gibbs/graph_weights.hpp"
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

constexpr std::array<Entry, 13> entries{{
    {Family::coloring, {"coloring:q=Q", "proper colourings"}, "q"},
    {Family::list_coloring, {"list-coloring:lists=FILE", "proper list colourings"}, "lists"},
    {Family::hardcore, {"hardcore[:lambda=L]", "independent sets"}, "lambda"},
    {Family::hardcore, {"independent-set", "independent sets"}, ""},
    {Family::vertex_cover, {"vertex-cover[:lambda=L]", "vertex covers"}, "lambda"},
    {Family::ising, {"ising:beta=BETA[,field=H]", "the Ising model"}, "beta,field,coupling"},
    {Family::potts, {"potts:q=Q,beta=BETA", "the Potts model"}, "q,beta,field,coupling"},
    {Family::homomorphism, {"homomorphism:target=GRAPH", "homomorphisms"}, "target"},
    {Family::dominating_set, {"dominating-set[:lambda=L]", "dominating sets"}, "lambda"},
    {Family::maximal_independent_set, {"maximal-independent-set", "maximal independent sets"}, ""},
    {Family::matching, {"matching[:lambda=L]", "matchings"}, "lambda"},
    {Family::perfect_matching, {"perfect-matching", "perfect matchings"}, ""},
    {Family::spanning_tree, {"spanning-tree", "spanning trees"}, ""},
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

/// Empty unless the parameter is a word, and not one that stands for a number.
std::string attribute_in(const Spec& spec, std::string_view key) {
  const std::string text = spec.find(key).value_or("");
  const std::string word = lower_case(text);
  if (word.empty() || word == "nan" || word == "inf" || word == "infinity") return "";
  const auto first = static_cast<unsigned char>(word[0]);
  return std::isalpha(first) != 0 || first == '_' || first >= 0x80 ? text : "";
}

void read_parameters(const Spec& spec, const Entry& entry, NamedModel& named) {
  std::vector<std::string> keys;
  for (const std::string_view key : split(entry.keys, ',')) {
    if (!key.empty()) keys.emplace_back(key);
  }
  spec.allow(keys);
  ModelParameters& parameters = named.parameters;
  std::vector<std::string> shown;
  named.lambda_attribute = attribute_in(spec, "lambda");
  named.field_attribute = attribute_in(spec, "field");
  named.coupling_attribute = attribute_in(spec, "coupling");
  if (spec.find("coupling") && named.coupling_attribute.empty()) {
    spec.fail("coupling names an attribute of the edges; one number for all is beta");
  }
  for (const std::string& key : keys) {
    if (key == "q") parameters.q = read_q(spec);
    if (key == "beta") parameters.beta = read_exponent(spec, key);
    if (key == "field" && named.field_attribute.empty())
      parameters.field = read_exponent(spec, key, 0);
    if (key == "lambda" && named.lambda_attribute.empty()) parameters.lambda = spec.number(key, 1);
    if (const auto given = spec.find(key)) shown.push_back(key + " = " + printable(*given));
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

/// The index of `table_of(weight)` for each weight. Equal weights share a table.
template <class TableOf>
std::vector<TableIndex> add_tables(ModelBuilder& builder, const std::vector<double>& weights,
                                   const TableOf& table_of) {
  std::map<double, TableIndex> known;
  std::vector<TableIndex> indices;
  indices.reserve(weights.size());
  for (const double weight : weights) {
    const auto [place, is_new] = known.try_emplace(weight);
    if (is_new) place->second = builder.add_table(table_of(weight));
    indices.push_back(place->second);
  }
  return indices;
}

template <class TableOf>
void add_by_variable(ModelBuilder& builder, const std::vector<double>& weights,
                     const TableOf& table_of) {
  const std::vector<TableIndex> tables = add_tables(builder, weights, table_of);
  for (Variable v = 0; v < tables.size(); ++v) builder.add_factor({v}, tables[v]);
}

void add_activities(ModelBuilder& builder, const Graph& graph, const NamedModel& named) {
  const auto table_of = [](double lambda) { return Table::of_weights({2}, {1, lambda}); };
  if (named.parameters.lambda != 1) add_on_vertices(builder, table_of(named.parameters.lambda));
  if (named.lambda_attribute.empty()) return;
  const auto weights_of = is_on_edges(named.parameters.family) ? edge_weights : vertex_weights;
  add_by_variable(
      builder, weights_of(graph, named.lambda_attribute, {0, std::numeric_limits<double>::max()}),
      table_of);
}

/// A Potts model's field is on its colour 0.
void add_fields(ModelBuilder& builder, const Graph& graph, const NamedModel& named) {
  const ModelParameters& parameters = named.parameters;
  const auto table_of = [&](double field) {
    std::vector<Weight> weights(parameters.q);
    if (parameters.family == Family::ising) {
      weights = {Weight::from_log(-field), Weight::from_log(field)};
    } else {
      weights[0] = Weight::from_log(field);
    }
    return Table::dense({parameters.q}, std::move(weights));
  };
  if (parameters.field != 0) add_on_vertices(builder, table_of(parameters.field));
  if (named.field_attribute.empty()) return;
  add_by_variable(builder,
                  vertex_weights(graph, named.field_attribute, {-max_exponent, max_exponent}),
                  table_of);
}

void add_couplings(ModelBuilder& builder, const Graph& graph, const NamedModel& named) {
  const ModelParameters& parameters = named.parameters;
  const auto table_of = [&](double coupling) {
    const double strength = parameters.beta * coupling;
    return Table::agreement(parameters.q, Weight::from_log(strength),
                            Weight::from_log(parameters.family == Family::ising ? -strength : 0));
  };
  if (named.coupling_attribute.empty()) return add_on_edges(builder, graph, table_of(1));
  const double most = parameters.beta == 0 ? std::numeric_limits<double>::max()
                                           : max_exponent / std::abs(parameters.beta);
  const std::vector<TableIndex> tables =
      add_tables(builder, edge_weights(graph, named.coupling_attribute, {-most, most}), table_of);
  const std::vector<Edge> edges = graph.edges();
  for (std::size_t i = 0; i < edges.size(); ++i) {
    builder.add_factor({edges[i].from, edges[i].to}, tables[i]);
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
  const auto entry = std::ranges::find(entries, name, &Entry::name);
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
  const Family family = named.parameters.family;
  const Value q = named.parameters.q;
  ModelBuilder builder(is_on_edges(family) ? graph.edge_count() : graph.vertex_count(), q);
  add_activities(builder, graph, named);
  add_fields(builder, graph, named);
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
      add_couplings(builder, graph, named);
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
    case Family::spanning_tree:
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
