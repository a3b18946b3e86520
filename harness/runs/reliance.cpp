#include "locus/harness/runs/reliance.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <string>
#include <vector>

#include "locus/models/base/text.hpp"
#include "locus/models/graph/numberings.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus {
namespace {

/// A problem that tells the vertices less, or something else.
struct Variant {
  /// For the JSON, and for people.
  const char* key;
  const char* words;
  std::string how;
  Problem problem;
};

std::vector<Variant> variants_of(const Problem& given, std::uint64_t seed, bool can_be_told_less) {
  const Graph& graph = *given.graph;
  std::vector<Variant> all;
  const auto add = [&](const char* key, const char* words, std::string how) -> Problem& {
    return all.emplace_back(Variant{key, words, std::move(how), given}).problem;
  };
  // A large graph shows many numberings of a neighbourhood at once.
  const std::uint32_t numberings = std::clamp(1000 / (graph.vertex_count() + 1), 2U, 16U);
  for (std::uint32_t i = 0; i < numberings && graph.max_degree() > 1; ++i)
    add("ports", "the ports", "other ports").number_ports(random_numbering(graph, seed + i));
  if (!has_no_root(given))
    add("root", "the root", "--root none").roots.assign(graph.vertex_count(), false);
  if (!can_be_told_less) return all;
  const Vertex vertices = 2 * given.max_vertices() + 1;
  const Port degree = 2 * given.max_degree() + 1;
  add("vertex-bound", "the exact number of vertices", fmt::format("--vertex-bound {}", vertices))
      .vertex_bound = vertices;
  add("degree-bound", "the exact largest degree", fmt::format("--degree-bound {}", degree))
      .degree_bound = degree;
  if (given.ids != Ids::none && given.tells_neighbour_ids)
    add("neighbour-ids", "the neighbours' identifiers", "--neighbour-ids no").tells_neighbour_ids =
        false;
  return all;
}

std::optional<std::string> failure_of(const Auditee& auditee, const Protocol& protocol,
                                      const Checking& checking, Monitor& monitor) {
  try {
    const RunResult result = auditee.run(protocol, 0, monitor, checking);
    if (result.status == RunStatus::out_of_time) throw Refusal("--budget ran out during the audit");
    return result.status == RunStatus::complete ? result.complaint : result.error;
  } catch (const InputError& lack) {
    return lack.what();
  } catch (const CheckFailure& failure) {
    return failure.what();
  }
}

}  // namespace

void report_reliance(Report& report, const Auditee& auditee, const Checking& checking,
                     Monitor& monitor) {
  report.set_null("depends_on");
  if (!judges(checking.checker)) return;
  UserCode code = auditee.code;
  code.quiet = true;
  const auto protocol = code.load_isolated_protocol();
  // With no root, many a protocol waits for ever.
  Execution execution = auditee.execution;
  const std::uint64_t rounds = auditee.run(*protocol, 0, monitor).cost.rounds;
  if (!execution.limits.sets_end())
    execution.max_rounds = std::min<std::uint64_t>(execution.max_rounds, 16 * rounds + 100);

  std::vector<std::string> keys;
  std::vector<std::string> lines;
  const bool can_be_told_less = code.can_be_told_less();
  for (const Variant& it : variants_of(auditee.problem, execution.seed, can_be_told_less)) {
    if (!keys.empty() && keys.back() == it.key) continue;
    const auto failure = failure_of({code, it.problem, execution, auditee.graph, auditee.name},
                                    *protocol, checking, monitor);
    if (!failure) continue;
    keys.emplace_back(it.key);
    lines.push_back(fmt::format("{}: with {}, {}", it.words, it.how,
                                shortened(failure->substr(0, failure->find('\n')))));
  }
  report.set_texts("depends_on", keys);
  report.line("depends on", lines.empty() ? "nothing that was varied" : join(lines, "\n"));
  if (!can_be_told_less)
    report.note("a plug-in for Locus 0.2.0 cannot be tried with other bounds; build it again");
}

}  // namespace locus
