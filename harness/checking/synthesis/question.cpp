#include "locus/harness/checking/synthesis/question.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "locus/harness/inputs/problem.hpp"
#include "locus/models/gibbs/model_source.hpp"

namespace locus::synthesis {
namespace {

std::vector<Word> bans_of(const Table& table) {
  std::vector<Word> bans;
  if (table.kind() == Table::Kind::count) {
    if (table.fewest_ones() != 1 || table.most_ones() < table.arity())
      throw std::logic_error("only domination counts the ones among vertices");
    bans.resize(table.arity());
  } else if (table.kind() == Table::Kind::agreement && table.allows(0)) {
    for (Value value = 0; value < table.domain(0) && !table.allows(1); ++value)
      bans.insert(bans.end(), {value, value});
  } else {
    std::vector<Value> domains(table.arity(), table.domain(0));
    std::vector<Value> values(table.arity());
    do {
      if (!table.allows(table.entry(values))) bans.insert(bans.end(), values.begin(), values.end());
    } while (next_assignment(values, domains));
  }
  return bans;
}

std::vector<Rule> rules_of(const Model& model, WordTable& bans) {
  const auto number_all = [&](const std::vector<Table>& tables) {
    std::vector<Word> numbers;
    numbers.reserve(tables.size());
    for (const Table& table : tables) numbers.push_back(bans.add(bans_of(table)));
    return numbers;
  };
  const std::vector<Word> unaries = number_all(model.unaries());
  const std::vector<Word> tables = number_all(model.tables());
  std::vector<Rule> rules;
  rules.reserve(model.variable_count());
  for (Variable v = 0; v < model.variable_count(); ++v)
    rules.push_back({{v}, unaries[model.unary_index(v)]});
  for (Factor f = 0; f < model.factor_count(); ++f) {
    const Word own = tables[model.table_index(f)];
    if (!bans[own].empty()) rules.push_back({{model.scope(f).begin(), model.scope(f).end()}, own});
  }
  if (model.is_plainly_unsatisfiable() && model.variable_count() > 0) {
    std::vector<Word> all(model.domain(0));
    std::iota(all.begin(), all.end(), 0);
    rules.push_back({{0}, bans.add(all)});
  }
  return rules;
}

}  // namespace

void Question::add_graph(Graph graph, std::string source, const InputSource& input) {
  Arena arena{.source = std::move(source), .ports = plain_numbering(graph)};
  if (is_oriented) {
    const std::vector<Port> next = ring_orientation(graph);
    for (Arc arc = 0; arc < graph.arc_count(); ++arc) arena.ports[arc] ^= next[graph.tail(arc)];
  }
  if (is_matching()) {
    const bool is_perfect = model.parameters.family == Family::perfect_matching;
    const Word alone = bans.add(std::vector<Word>(is_perfect ? 1 : 0));
    for (Vertex v = 0; v < graph.vertex_count(); ++v) arena.rules.push_back({{v}, alone});
    for (const auto& [from, to] : graph.edges()) arena.rules.push_back({{from, to}, Rule::pairing});
    arena.graph = std::move(graph);
  } else {
    Instance instance = load_instance(std::move(graph), model, {.input = input});
    values = std::max(values, instance.model.largest_domain());
    arena.rules = rules_of(instance.model, bans);
    arena.graph = std::move(instance.graph);
  }
  arenas.push_back(std::move(arena));
}

}  // namespace locus::synthesis
