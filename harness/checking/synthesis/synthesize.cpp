#include "locus/harness/checking/synthesis/synthesize.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "locus/harness/checking/hunt/deadline.hpp"
#include "locus/harness/checking/synthesis/formula.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::synthesis {
namespace {

/// What it takes to build the constraints, if no two of them are the same.
struct Size {
  double ways = 0;
  double seconds = 0;
  double bytes = 0;
  double variables = 0;

  /// A lookup of a view takes about 30 ns, and a clause 100 ns.
  void add(const Question& question, const Patch& patch) {
    const Rule& rule = *patch.rule;
    const auto arity = static_cast<double>(rule.scope.size());
    const Port degree = patch.arena->graph.degree(rule.scope[0]);
    const double clauses = rule.bans == Rule::pairing
                               ? degree + patch.arena->graph.degree(rule.scope[1])
                               : static_cast<double>(question.bans[rule.bans].size()) / arity;
    double lookups = 1;
    for (const std::uint32_t distance : patch.ball.distances)
      lookups += question.rounds + 1 - distance;
    const double own = patch.ways(question.id_range);
    ways += own;
    seconds += own * (30e-9 * lookups + 100e-9 * clauses);
    bytes += own * (48 + clauses * (72 + 4 * arity));
    if (rule.scope.size() > 1) return;
    variables += own * question.outputs_for(degree);
    bytes += own * (100 + 16.0 * degree + 250.0 * question.outputs_for(degree));
  }
};

std::string roughly(double number) {
  return number < 1e12 ? with_commas(static_cast<std::uint64_t>(std::ceil(number)))
                       : fmt::format("{:.2g}", std::fmin(number, 1e300));
}

void refuse_if_large(const Question& question, const Size& size) {
  const auto refuse = [&](const std::string& excess) {
    throw Refusal(
        "there are {} or more ways to give a neighbourhood its identifiers and ports. {}; "
        "try fewer rounds or identifiers, or smaller degrees",
        roughly(size.ways), excess);
  };
  // Views, constraints and variables are numbered with 31 bits.
  if (size.ways + size.variables > 1e9) refuse("With the variables, the limit is 1,000,000,000");
  if (size.bytes > static_cast<double>(question.memory))
    refuse(fmt::format("They take about {} MiB, which is past --memory",
                       roughly(size.bytes / (1U << 20U))));
  if (size.seconds > std::chrono::duration<double>(question.budget).count())
    refuse(fmt::format("They take about {:.2g} s, which is past --budget", size.seconds));
}

std::vector<Patch> affordable_patches(const Question& question, const Monitor& monitor) {
  std::vector<Patch> patches;
  Size size;
  std::size_t seen = 0;
  for_each_patch(question, [&](const Patch& patch, bool is_new) {
    monitor.check();
    if (is_new) size.add(question, patches.emplace_back(patch));
    // For a moment it is worth going on, to tell the whole size.
    seen += patch.ball.vertices.size();
    if (seen > 100'000) refuse_if_large(question, size);
  });
  refuse_if_large(question, size);
  return patches;
}

/// What is impossible with few identifiers is so with more, and has a smaller witness. So the
/// range grows in steps.
void search(const Question& question, Answer& answer, Monitor& monitor) {
  const std::vector<Patch> patches = affordable_patches(question, monitor);
  Word range = 0;
  for (const Arena& arena : question.arenas) range = std::max(range, arena.graph.vertex_count());
  WordTable constraints;
  {
    Formula formula(question, answer.views, monitor);
    for (Word done = 0;; done = std::exchange(range, range + 1 + range / 8)) {
      if (question.id_range) answer.id_range = range = std::min(range, *question.id_range);
      monitor.progress("identifiers", done, question.id_range.value_or(0));
      for (const Patch& patch : patches) {
        patch.for_each_way(answer.id_range, done, [&](const Labelling& labelling) {
          monitor.check();
          answer.views.look(labelling, patch.ball);
          const Words constraint = answer.views.constraint(labelling, *patch.rule);
          if (constraints.add(constraint) < answer.constraint_count) return;
          formula.add(constraint);
          ++answer.constraint_count;
          answer.view_count = formula.view_count();
        });
      }
      if (!formula.solve().value()) break;
      if (answer.id_range != question.id_range) continue;
      for (Word view = 0; view < answer.views.table().size(); ++view)
        answer.outputs.push_back(formula.output(view));
      answer.is_possible = true;
      return;
    }
  }
  answer.is_possible = false;
  find_witness(answer.witness, question, patches, answer.id_range, constraints, answer.views,
               monitor);
}

}  // namespace

Answer synthesize(const Question& question, Monitor& monitor) {
  Answer answer{Views(question.rounds)};
  DeadlineMonitor deadline(monitor);
  deadline.start(question.budget);
  try {
    search(question, answer, deadline);
  } catch (const Interrupted&) {
    if (!deadline.has_run_out()) throw;
  }
  return answer;
}

}  // namespace locus::synthesis
