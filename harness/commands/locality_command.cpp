#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>
#include <optional>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/inference/analysis/sampled_dependence.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/statistics/dependence.hpp"
#include "locus/models/statistics/path_bound.hpp"

namespace locus {
namespace {

struct LocalityRequest {
  Instance instance;
  /// The two things that are compared: single variables or, with `phases`, whole gadgets.
  std::vector<Region> regions;
  std::string subject;
  bool phases = false;
  /// Its limits hold for elimination too.
  DependenceSampling sampling;
  bool must_sample = false;
};

/// Names may hold commas themselves, so each comma is tried.
std::pair<Variable, Variable> parse_pair(const std::string& text, const Instance& instance) {
  const std::vector<std::string> names = instance.variable_names();
  const auto find = [&](std::string_view name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, trim(name));
    return static_cast<Variable>(found - names.begin());
  };
  std::vector<std::pair<Variable, Variable>> readings;
  std::string unknown;
  for (std::size_t comma = text.find(','); comma != std::string::npos;
       comma = text.find(',', comma + 1)) {
    const std::string first = text.substr(0, comma);
    const std::string second = text.substr(comma + 1);
    if (std::max(find(first), find(second)) < names.size()) {
      readings.emplace_back(find(first), find(second));
    }
    unknown = find(first) < names.size() ? second : first;
  }
  if (readings.size() > 1) throw InputError("{} names two different pairs", in_quotes(text));
  if (readings.empty() && unknown.empty()) throw InputError("name two vertices, as in 0,7");
  if (readings.empty()) {
    throw InputError("the graph has no {} {}", instance.variables_are_edges() ? "edge" : "vertex",
                     in_quotes(unknown));
  }
  if (readings[0].first == readings[0].second) throw InputError("name two different vertices");
  return readings[0];
}

Region gadget_of(Variable variable, const Instance& instance, const Settings& settings) {
  const Attributes& attributes = instance.graph.vertex_attributes();
  if (instance.variables_are_edges()) settings.fail("phases", "needs a model on vertices");
  if (!attributes.contains("gadget") || !attributes.contains("side") ||
      std::isnan(attributes.at("gadget")[variable])) {
    settings.fail("phases", "needs the vertex attributes gadget and side, as gadget-420 has");
  }
  const std::vector<double>& gadgets = attributes.at("gadget");
  const std::vector<double>& sides = attributes.at("side");
  Region region;
  for (Vertex v = 0; v < gadgets.size(); ++v) {
    if (gadgets[v] != gadgets[variable]) continue;
    region.variables.push_back(v);
    region.sides.push_back(int{sides[v] > 0} - int{sides[v] < 0});
  }
  return region;
}

/// The vertices of a shortest path between the regions' owners. Empty if there is none.
std::vector<Vertex> shortest_path(const Instance& instance, const Region& from, const Region& to) {
  constexpr Vertex unseen = ~Vertex{0};
  std::vector<Vertex> next(instance.graph.vertex_count(), unseen);
  std::vector<bool> is_goal(next.size());
  std::vector<Vertex> queue;
  queue.reserve(next.size());
  for (const Variable v : from.variables) is_goal[instance.owner(v)] = true;
  for (const Variable v : to.variables)
    queue.push_back(next[instance.owner(v)] = instance.owner(v));
  for (std::size_t i = 0; i < queue.size(); ++i) {
    if (is_goal[queue[i]]) {
      std::vector<Vertex> path{queue[i]};
      while (next[path.back()] != path.back()) path.push_back(next[path.back()]);
      return path;
    }
    for (const Vertex u : instance.graph.neighbours(queue[i])) {
      if (next[u] != unseen) continue;
      next[u] = queue[i];
      queue.push_back(u);
    }
  }
  return {};
}

void report_bound(Report& report, const std::vector<Vertex>& path, double total_variation,
                  const std::string& in_words) {
  for (const char* key : {"distance", "rounds"}) report.set_null(key);
  if (!path.empty()) report.set_count("distance", path.size() - 1);
  report.line("distance", path.empty() ? "no path joins them" : with_commas(path.size() - 1));
  report.set_number("dependence", total_variation);
  report.line("dependence", in_words);

  // Two edges of one vertex are at distance 0, and may depend on each other without any round.
  const double bound = path.size() == 1 ? 0 : total_variation / 3;
  report.set_number("lower_bound", bound);
  if (path.size() > 1) report.set_count("rounds", (path.size() - 2) / 2);
  if (bound == 0 || path.empty()) {
    report.line("bound", "none follows from this pair");
    return;
  }
  report.line("bound", fmt::format("every protocol of at most {} is off by {:.6g} or more",
                                   counted((path.size() - 2) / 2, "round"), bound));
}

void report_path_bounds(Report& report, const Instance& instance) {
  const Graph& graph = instance.graph;
  const Vertex n = graph.vertex_count();
  if (instance.parameters.family != Family::coloring || instance.parameters.q < 3 ||
      instance.model.has_pins() || graph.max_degree() > 2 || graph.edge_count() + 1 != n) {
    return;
  }
  // With these degrees and edges, it is a path unless some of it forms cycles apart.
  std::vector<Variable> ends;
  for (Vertex v = 0; v < n; ++v) {
    if (graph.degree(v) == 1) ends.push_back(v);
  }
  if (ends.empty() || shortest_path(instance, {{ends[0]}}, {{ends[1]}}).size() != n) return;

  std::vector<double> bounds;
  while (const double bound = path_coloring_bound(n, instance.parameters.q, bounds.size())) {
    report.line(
        bounds.empty() ? "whole path" : "",
        fmt::format("off by {:.6g} or more after {}", bound, counted(bounds.size(), "round")));
    bounds.push_back(bound);
  }
  report.set_numbers("path_bounds", bounds);
}

using Joint = std::vector<std::vector<double>>;

/// Throws a Refusal, before it reports anything, if elimination does not fit.
Joint report_exactly(const LocalityRequest& request, const std::vector<Vertex>& path,
                     Report& report, Monitor& monitor) {
  const Model& model = request.instance.model;
  const std::vector<Region>& regions = request.regions;
  const EliminationOptions& limits = request.sampling.limits;
  Dependence dependence;
  if (request.phases) {
    const Variable first = model.variable_count();
    dependence =
        dependence_of(with_phases(model, regions, monitor), first, {first + 1}, limits, monitor);
  } else {
    const bool along_path = path.size() > 1 && !request.instance.variables_are_edges();
    dependence =
        dependence_of(model, regions[0].variables[0],
                      along_path ? std::vector(path.begin() + 1, path.end()) : regions[1].variables,
                      limits, monitor);
    if (along_path) report.set_numbers("dependence_by_distance", dependence.total_variations);
  }
  const double total_variation = dependence.total_variations.back();
  report.set_text("guarantee/kind", "exact");
  report.set_number("resolution", dependence.resolution);
  report_bound(report, path, total_variation,
               total_variation > 0 ? fmt::format("{:.6g} in total variation", total_variation)
                                   : fmt::format("none above {:.0e}", dependence.resolution));
  return dependence.joint;
}

Joint report_by_sampling(const LocalityRequest& request, const std::vector<Vertex>& path,
                         Report& report, Monitor& monitor) {
  const DependenceSampling& options = request.sampling;
  const auto [counts, source, least] =
      sample_dependence(request.instance, request.regions, options, monitor);
  report.set_text("guarantee/kind", "bounded");
  report.set_number("guarantee/delta", options.delta);
  report.set_count("samples", options.samples);
  report.set_count("undecided", counts.undecided());
  report.set_count("seed", options.seed);
  const std::string undecided =
      counts.undecided() == 0 ? "" : fmt::format(", {} undecided", with_commas(counts.undecided()));
  report.line("samples", fmt::format("{} from {}{}; seed {}", with_commas(options.samples), source,
                                     undecided, options.seed));
  report_bound(report, path, least,
               least > 0
                   ? fmt::format("at least {:.6g} in total variation, with {:.10g}% confidence",
                                 least, 100 * (1 - options.delta))
                   : "none that these samples show");
  return counts.joint();
}

void analyse(const LocalityRequest& request, Report& report, Monitor& monitor) {
  const std::vector<Vertex> path =
      shortest_path(request.instance, request.regions[0], request.regions[1]);
  report.line("between", request.subject);
  std::optional<Joint> exact;
  std::string obstacle;
  try {
    if (!request.must_sample) exact = report_exactly(request, path, report, monitor);
  } catch (const Refusal& refusal) {
    obstacle = refusal.what();
  }
  Joint joint;
  try {
    joint = exact ? *exact : report_by_sampling(request, path, report, monitor);
  } catch (const Refusal& refusal) {
    if (obstacle.empty() || request.instance.model.is_plainly_unsatisfiable()) throw;
    throw Refusal("{}; and by sampling: {}", obstacle, refusal.what());
  }
  if (!joint.empty()) {
    report.json()["joint"] = joint;
  }
  if (request.phases && !joint.empty()) {
    const double correlation = joint[0][0] + joint[2][2] - joint[0][2] - joint[2][0];
    report.set_number("correlation", correlation);
    report.line("phases",
                exact ? fmt::format("their product has mean {:.6f}", correlation)
                      : fmt::format("their product has mean {:.2f} in the samples", correlation));
  }
  report_path_bounds(report, request.instance);
}

Job prepare_locality(Settings& settings, Report& report, Monitor& monitor) {
  settings.required_text("between");
  auto request = std::make_shared<LocalityRequest>();
  request->instance = read_instance(settings, report, monitor);
  const Instance& instance = request->instance;
  const auto [first, second] = *settings.read(
      "between", [&](const std::string& text) { return parse_pair(text, instance); });
  request->phases = settings.flag("phases");
  for (const Variable v : {first, second}) {
    request->regions.push_back(request->phases ? gadget_of(v, instance, settings) : Region{{v}});
  }
  if (request->regions[0].variables == request->regions[1].variables) {
    settings.fail("between", "both are in one gadget, and --phases compares two");
  }
  request->subject =
      fmt::format("{}{} and {}", request->phases ? "the phases of the gadgets of " : "",
                  instance.variable_name(first), instance.variable_name(second));
  DependenceSampling& sampling = request->sampling;
  sampling.limits = read_elimination_options(settings);
  sampling.limits.threads = read_threads(settings);
  request->must_sample = settings.has("samples");
  sampling.samples = settings.count("samples", 1, no_limit).value_or(sampling.samples);
  sampling.delta = settings.fraction("delta").value_or(sampling.delta);
  if (sampling.delta < 1e-100) settings.fail("delta", "must be at least 1e-100");
  if (settings.has("budget")) sampling.seconds = sampling.limits.seconds;
  // An exact answer has no seed, so a fresh one stays out of the settings.
  Settings spare = settings;
  sampling.seed = read_seed(settings.has("seed") ? settings : spare);
  return [request](Report& result, Monitor& watching) { analyse(*request, result, watching); };
}

}  // namespace

Command locality_command() {
  return {.name = "locality",
          .summary = "the error that every protocol of too few rounds must have",
          .options = {"Graph", "Model", "Locality", "samples", "delta", "seed", "memory", "budget",
                      "threads", "report"},
          .prepare = prepare_locality,
          .notes =
              "Examples:\n"
              "  locus locality --graph path:10000 --model coloring:q=3 --between 0,5\n"
              "  locus locality --graph gadget-420 --model hardcore:lambda=20 --between 0,210 "
              "--phases\n"
              "  locus locality --graph tube --model independent-set --between 0,2816 --phases",
          .has_page = true};
}

}  // namespace locus
