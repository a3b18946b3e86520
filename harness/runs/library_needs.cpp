#include "locus/harness/runs/library_needs.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Whether all of the text is such a number.
template <class Number>
bool reads_as(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

/// What the input should have been, or null if it suits.
const char* input_demand(LibraryProtocol::Inputs kind, std::string_view input) {
  using enum LibraryProtocol::Inputs;
  if (kind == texts || input.empty()) return nullptr;
  if (kind == bits) return input == "0" || input == "1" ? nullptr : "0 or 1";
  if (input.starts_with('+') && !input.starts_with("+-")) input.remove_prefix(1);
  std::int64_t whole = 0;
  if (kind == whole_numbers) return reads_as(input, whole) ? nullptr : "a whole number";
  double number = 0;
  return reads_as(input, number) && std::isfinite(number) ? nullptr : "a number";
}

void require_params(const LibraryProtocol& protocol, const Settings& settings,
                    const Problem& problem) {
  const auto is_users_code = [&](const char* option) {
    return settings.has(option) && names_code(settings.entries().at(option).values.back());
  };
  for (const auto& [key, value] : problem.params) {
    const auto param = std::ranges::find(protocol.params, key, &LibraryProtocol::Param::key);
    std::uint32_t number = 0;
    if (param == protocol.params.end()) {
      if (is_users_code("check") || is_users_code("adversary")) continue;
      std::vector<std::string> keys;
      keys.reserve(protocol.params.size());
      for (const auto& known : protocol.params) keys.emplace_back(known.key);
      settings.fail("param", fmt::format("{} has no {}; it takes {}", protocol.name, in_quotes(key),
                                         keys.empty() ? "none" : join(keys, ", ")));
    } else if (!param->word.empty()) {
      if (value == param->word) continue;
      settings.fail("param", fmt::format("{} can only be {}", key, param->word));
    } else if (!reads_as(value, number) || number < param->least) {
      settings.fail("param", fmt::format("{} must be a whole number, {} or more, not {}", key,
                                         param->least, in_quotes(value)));
    }
  }
}

}  // namespace

void require_needs(const LibraryProtocol& protocol, const Settings& settings, const Task& task) {
  using enum LibraryProtocol::Need;
  const Problem& problem = task.problem;
  const Graph& graph = task.graph();
  const auto require = [&](LibraryProtocol::Need need, bool is_met, const char* what) {
    if ((protocol.needs & need) == 0 || is_met) return;
    throw InputError("{} needs {}; try {}", protocol.name, what, protocol.example);
  };
  const std::uint64_t n = graph.vertex_count();
  require(complete, graph.arc_count() == n * (n - 1) && task.network.changes.late_edges.empty(),
          "a graph that is complete at the start, and that no new vertex joins");
  require(connected, std::count(problem.roots.begin(), problem.roots.end(), true) <= 1,
          "a connected graph");
  require(ids, problem.ids != Ids::none, "identifiers, and --ids is none");
  require(ring, !problem.next_ports.empty(), "a cycle and --orient ring");
  require(reach_all, problem.reach_all, "--reach all");
  require(fifo, settings.has("links"), "--links fifo, or another kind by name to see it fail");
  // A search may bound its runs by their depth instead.
  require(until, settings.has("until") || settings.has("max-depth"),
          "--until, since it never halts");
  require_params(protocol, settings, problem);
  for (Vertex v = 0; v < problem.inputs.size(); ++v) {
    if (const char* demand = input_demand(protocol.inputs, problem.inputs[v])) {
      settings.fail(settings.has("input") ? "input" : "inputs",
                    fmt::format("{} needs {} at vertex {}, not {}", protocol.name, demand,
                                printable(graph.name(v)), in_quotes(problem.inputs[v])));
    }
  }
}

}  // namespace locus
