#include "locus/harness/inference/sampling/changing_model.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <variant>

#include "locus/actors/engines/engines.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/repair/repair.hpp"

namespace locus {
namespace {

/// What is there after the changes up to some round.
struct Snapshot {
  std::vector<bool> has_vertex;
  std::vector<bool> has_edge;

  Snapshot(const ChangingNetwork& network, Moment round)
      : has_vertex(network.graph->vertex_count(), true),
        has_edge(network.graph->edge_count(), true) {
    const Graph& graph = *network.graph;
    const auto set = [&](Vertex u, Vertex v, bool is_there) {
      has_edge[graph.edge_of(*graph.find_arc(u, v))] = is_there;
    };
    for (const Vertex v : network.changes.late_vertices) has_vertex[v] = false;
    for (const auto [u, v] : network.changes.late_edges) set(u, v, false);
    std::vector<const Change*> order;
    for (const Change& change : network.changes.list) {
      if (change.at <= round) order.push_back(&change);
    }
    std::ranges::stable_sort(order, {}, &Change::at);
    for (const Change* change : order) {
      const Vertex v = change->vertex;
      has_vertex[v] = change->kind != Change::Kind::leave;
      for (const Vertex u : change->others) set(u, v, change->kind != Change::Kind::remove_edge);
      if (has_vertex[v]) continue;
      for (const Vertex u : graph.neighbours(v)) set(u, v, false);
    }
  }

  /// On these vertices of the whole, which include the ends of all its edges.
  Graph on(const Graph& whole, const std::vector<Vertex>& vertices) const {
    GraphLabels labels;
    std::vector<Vertex> numbers(whole.vertex_count());
    for (const Vertex v : vertices) {
      numbers[v] = static_cast<Vertex>(labels.names.size());
      labels.names.push_back(whole.name(v));
    }
    std::vector<Edge> edges;
    std::size_t index = 0;
    for (const auto [from, to] : whole.edges()) {
      if (has_edge[index++]) edges.push_back({numbers[from], numbers[to]});
    }
    return {static_cast<Vertex>(vertices.size()), edges, std::move(labels)};
  }
};

Instance part_of(const Instance& whole, const Snapshot& snapshot,
                 const std::vector<Vertex>& vertices) {
  Instance part{snapshot.on(whole.graph, vertices), {}, whole.parameters, whole.description, {}};
  ModelBuilder builder(part.graph.vertex_count(), whole.model.largest_domain());
  std::vector<TableIndex> unaries;
  for (const Table& unary : whole.model.unaries()) unaries.push_back(builder.add_table(unary));
  for (Variable v = 0; v < vertices.size(); ++v) {
    builder.add_factor({v}, unaries[whole.model.unary_index(vertices[v])]);
  }
  if (part.graph.edge_count() > 0) {
    const TableIndex table = builder.add_table(whole.model.tables()[0]);
    for (const auto [from, to] : part.graph.edges()) builder.add_factor({from, to}, table);
  }
  part.model = std::move(builder).build();
  return part;
}

std::uint32_t settled_in(const std::vector<Output>& outputs) {
  std::uint32_t round = 0;
  for (const Output& output : outputs) {
    if (std::holds_alternative<std::int64_t>(output))
      round = std::max(round, Repaired::of(output).round);
  }
  return round;
}

/// The worst that changes can leave is a last graph with every vertex open.
std::uint32_t pilot_repair(const Instance& last, Monitor& monitor) {
  const std::uint64_t each = 1 + std::uint64_t{last.graph.arc_count()} + last.graph.vertex_count();
  const auto limit =
      2 * static_cast<std::uint32_t>(std::clamp<std::uint64_t>(25'000'000 / each, 100, 2048));
  const RunResult run = run_protocol(*repair_protocol({&last.model, {}, limit}),
                                     {.graph = &last.graph}, {.seed = pilot_seed()}, monitor);
  const std::uint32_t rounds = settled_in(run.outputs);
  if (run.status == RunStatus::complete && rounds <= limit) return rounds;
  throw Refusal(
      "the repair would not end: a pilot run on the last graph had not after {}. It takes "
      "weak interactions, such as a smaller lambda or beta",
      counted(limit, "round"));
}

}  // namespace

ChangingModel::ChangingModel(ChangingNetwork changing, const NamedModel& named,
                             const InputSource& input, Monitor& monitor)
    : network(std::move(changing)) {
  const Family family = named.parameters.family;
  if (is_on_edges(family) || family == Family::dominating_set ||
      family == Family::maximal_independent_set || !named.coupling_attribute.empty()) {
    throw Refusal(
        "a sample follows changes only if the model has the same factor on every edge, and no "
        "other");
  }
  whole = load_instance(*network.graph, named, {.input = input}, monitor);
  std::vector<Vertex> all(whole.graph.vertex_count());
  std::iota(all.begin(), all.end(), 0);
  first = part_of(whole, Snapshot(network, 0), all);
  const Snapshot end(network, never);
  for (const Vertex v : all) {
    if (end.has_vertex[v]) kept.push_back(v);
  }
  if (kept.empty()) throw Refusal("no vertex is left after the last change");
  last = part_of(whole, end, kept);
  for (const Change& change : network.changes.list) {
    if (change.at > max_iterations / 2)
      throw Refusal("a change comes after round {}", with_commas(max_iterations / 2));
    last_change = std::max(last_change, static_cast<std::uint32_t>(change.at));
  }
}

Repairs::Repairs(const ChangingModel& model, std::uint64_t seed, Monitor& monitor)
    : model_(model),
      network_(*model.network.graph, {.changes = model.network.changes}),
      seed_(derive_seed(seed, "repair")),
      pilot_rounds_(pilot_repair(model.last, monitor)) {}

State Repairs::follow(std::span<const Value> first, Monitor& monitor) {
  QuietMonitor quiet(monitor);
  RunResult run;
  std::uint32_t rounds = 0;
  // A longer run begins just as a shorter one did, so trying again adds no bias.
  for (std::uint32_t tail = 2 * pilot_rounds_ + 2;; tail *= 2) {
    const std::uint32_t last_round = (model_.last_change + tail) / 2 * 2;
    run = run_protocol(
        *repair_protocol({&model_.whole.model, {first.begin(), first.end()}, last_round}),
        {.graph = model_.network.graph.get()},
        {.seed = seed_, .sample = samples_, .network = &network_}, quiet);
    rounds = settled_in(run.outputs);
    if (run.status == RunStatus::complete && rounds <= last_round) break;
    if (tail > round_limit(std::uint64_t{64} * pilot_rounds_)) {
      throw Refusal("a repair had not ended {} after the last change", counted(tail, "round"));
    }
  }
  ++samples_;
  rounds_ = std::max({rounds_, rounds, model_.last_change});
  messages_ += run.cost.traffic.protocol_messages;
  bits_ += run.cost.traffic.protocol_bits;
  State state;
  for (const Vertex v : model_.kept) state.push_back(Repaired::of(run.outputs[v]).value);
  return state;
}

void Repairs::finish(Report& report) const {
  const Graph& graph = model_.last.graph;
  report.set_count("repair/last_change", model_.last_change);
  report.set_count("repair/rounds", rounds_);
  report.set_count("repair/messages", messages_);
  report.set_count("repair/bits", bits_);
  report.set_count("repair/vertices", graph.vertex_count());
  report.set_count("repair/edges", graph.edge_count());
  report.line("changes", fmt::format("the last in round {}; they leave {} and {}",
                                     with_commas(model_.last_change),
                                     counted(graph.vertex_count(), "vertex", "vertices"),
                                     counted(graph.edge_count(), "edge")));
  report.line("repair", fmt::format("done in round {}, with {}", with_commas(rounds_),
                                    counted(messages_, "message")));
}

}  // namespace locus
