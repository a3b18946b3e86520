#include "locus/harness/checking/story/final_complaint.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "locus/actors/faults/scenery.hpp"

namespace locus {
namespace {

bool has_word(std::string_view text, std::string_view word) {
  const auto is_letter = [&](std::size_t place) {
    return place < text.size() && std::isalnum(static_cast<unsigned char>(text[place])) != 0;
  };
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    // As in "has 2 leaders".
    const bool is_amount = text.substr(0, at).ends_with(" has ");
    if (!is_letter(at - 1) && !is_letter(at + word.size()) && !is_amount) return true;
  }
  return false;
}

/// A number in a complaint counts as a name only if the complaint speaks of vertices by name.
std::vector<Vertex> vertices_named_in(std::string_view complaint, const Graph& graph) {
  std::vector<Vertex> named;
  bool speaks_of_one = false;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    const std::string name = graph.name(v);
    if (!has_word(complaint, name)) continue;
    named.push_back(v);
    for (const char* noun : {"vertex ", "vertices ", "node ", "nodes ", "neighbours "}) {
      speaks_of_one |= has_word(complaint, noun + name) || has_word(complaint, noun + ('"' + name));
    }
  }
  if (speaks_of_one) return named;
  named.resize(graph.vertex_count());
  std::iota(named.begin(), named.end(), 0);
  return named;
}

}  // namespace

FinalComplaint::FinalComplaint(const RecordedRun& run)
    : request_(run.request()),
      result_(*run.result()),
      network_(*request_.graph, request_.execution.network),
      assumed_(result_.outputs),
      words_(judge(assumed_)),
      suspects_(vertices_named_in(words_.value_or(result_.complaint.value_or(result_.error)),
                                  *request_.graph)) {}

bool FinalComplaint::stands_with(Vertex v, const Output& output) const {
  if (output == result_.outputs[v] || output == assumed_[v]) return true;
  if (!words_) return false;
  std::vector<Output> outputs = assumed_;
  outputs[v] = output;
  return judge(std::move(outputs)) == words_;
}

Complaint FinalComplaint::judge(std::vector<Output> outputs) const {
  const Task& task = request_.task;
  const Style style = task.protocol->style();
  const RunSetup setup{.problem = &task.problem,
                       .seed = request_.execution.seed,
                       .last = task.graph().vertex_count()};
  Scenery scenery(setup, network_.schedules(), style, std::move(outputs));
  const Moment end = result_.end == never ? result_.cost.virtual_time.count() : result_.end;
  const Scene scene =
      scenery.at(result_.end, static_cast<double>(end) / (style == Style::rounds ? 1 : 1e9));
  const std::unique_ptr<Inspector> inspector = task.checker->inspect();
  if (result_.overdue) {
    const std::vector<std::string> unmet =
        dynamic_cast<ConditionInspector&>(*inspector).unmet(scene);
    return std::ranges::count(unmet, *result_.overdue) > 0 ? result_.overdue : std::nullopt;
  }
  if (result_.status == RunStatus::violated) return inspector->invariant(scene);
  return judge_end(*task.checker, *inspector, scene,
                   request_.execution.limits.cuts_off(result_.end, style));
}

}  // namespace locus
