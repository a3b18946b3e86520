#include "locus/harness/commands/readers/needs_check.hpp"

#include <algorithm>
#include <charconv>

#include "locus/harness/hosting/needs.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/properties.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus {
namespace {

/// Whether all of the text is such a number.
template <class Number>
bool reads_as(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

/// What the input should have been, or null if it suits.
const char* input_demand(std::string_view kind, std::string_view input) {
  if (kind == "texts" || input.empty()) return nullptr;
  if (kind == "bits") return input == "0" || input == "1" ? nullptr : "0 or 1";
  if (input.starts_with('+') && !input.starts_with("+-")) input.remove_prefix(1);
  std::int64_t whole = 0;
  if (kind == "whole numbers") return reads_as(input, whole) ? nullptr : "a whole number";
  return !input.starts_with('+') && to_number(input) ? nullptr : "a number";
}

void require_params(const Needs& needs, const Settings& settings, const Task& task) {
  const auto is_users_code = [&](const char* option) {
    return settings.has(option) && names_code(settings.entries().at(option).values.back());
  };
  for (const auto& [key, value] : task.problem.params) {
    const auto param = std::ranges::find(*needs.params, key, &Needs::Param::key);
    std::uint32_t number = 0;
    if (param == needs.params->end()) {
      if (is_users_code("check") || is_users_code("adversary")) continue;
      const std::vector<std::string> keys = needs.param_keys();
      settings.fail("param", fmt::format("{} has no {}; it takes {}", task.protocol->name(),
                                         in_quotes(key), keys.empty() ? "none" : join(keys, ", ")));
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

void require_needs(const Settings& settings, const Task& task) {
  const auto* declared = dynamic_cast<const DeclaredNeeds*>(task.protocol.get());
  if (declared == nullptr) return;
  const Needs& needs = declared->needs;
  const Problem& problem = task.problem;
  const Graph& graph = task.graph();
  const auto require = [&](const char* condition, bool is_met, const char* what) {
    if (is_met || !needs.conditions.contains(condition)) return;
    throw InputError("{} needs {}{}", task.protocol->name(), what,
                     needs.example.empty() ? "" : "; try " + printable(needs.example));
  };
  const std::uint64_t n = graph.vertex_count();
  require("complete", graph.arc_count() == n * (n - 1) && task.network.changes.late_edges.empty(),
          "a graph that is complete at the start, and that no new vertex joins");
  require("connected", find_components(graph).sizes.size() <= 1, "a connected graph");
  for (const char* condition : {"ids", "neighbour_ids"})
    require(condition, problem.ids != Ids::none, "identifiers, and --ids is none");
  require("neighbour_ids", problem.tells_neighbour_ids,
          "its neighbours' identifiers, and --neighbour-ids is no");
  require("root", !has_no_root(problem), "a root, and --root is none");
  require("exact_count", problem.max_vertices() == n,
          "the true number of vertices, and --vertex-bound is more");
  require("ring", !problem.next_ports.empty(), "a cycle and --orient ring");
  require("reach_all", problem.reach_all, "--reach all");
  require("radio", problem.medium == Medium::radio || problem.medium == Medium::radio_cd,
          "--medium radio");
  require("noise", problem.has_noise(), "--medium beep or radio:cd");
  require("fifo", settings.has("links"), "--links fifo, or another kind by name to see it fail");
  // A search may bound its runs by their depth instead.
  require("until", settings.has("until") || settings.has("max-depth"),
          "--until, since it never halts");
  if (needs.params) require_params(needs, settings, task);
  for (Vertex v = 0; v < problem.inputs.size(); ++v) {
    if (const char* demand = input_demand(needs.inputs, problem.inputs[v])) {
      settings.fail(settings.has("input") ? "input" : "inputs",
                    fmt::format("{} needs {} at vertex {}, not {}", task.protocol->name(), demand,
                                printable(graph.name(v)), in_quotes(problem.inputs[v])));
    }
  }
}

}  // namespace locus
