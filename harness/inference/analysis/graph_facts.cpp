#include "locus/harness/inference/analysis/graph_facts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "locus/models/base/text.hpp"
#include "locus/models/formats/cell_values.hpp"
#include "locus/models/graph/properties.hpp"
#include "locus/models/graph/spanning_trees.hpp"

namespace locus {
namespace {

void report_degrees(Report& report, const Graph& graph) {
  std::vector<Port> degrees(graph.vertex_count());
  for (Vertex v = 0; v < graph.vertex_count(); ++v) degrees[v] = graph.degree(v);
  const auto middle = degrees.begin() + (std::ssize(degrees) - 1) / 2;
  std::ranges::nth_element(degrees, middle);
  const double median = degrees.size() % 2 == 1
                            ? *middle
                            : (*middle + *std::min_element(middle + 1, degrees.end())) / 2.0;
  const Port least = std::ranges::min(degrees);
  const double mean = static_cast<double>(graph.arc_count()) / graph.vertex_count();
  report.set_count("degrees/min", least);
  report.set_number("degrees/median", median);
  report.set_number("degrees/mean", mean);
  report.set_count("degrees/max", graph.max_degree());
  report.line("degrees",
              least == graph.max_degree()
                  ? "all " + with_commas(least)
                  : fmt::format("from {} to {}, median {}, mean {:.2f}", with_commas(least),
                                with_commas(graph.max_degree()), median, mean));
}

void report_components(Report& report, const std::vector<Vertex>& sizes) {
  const Vertex largest = std::ranges::max(sizes);
  const std::uint64_t isolated = std::ranges::count(sizes, 1);
  report.set_count("components", sizes.size());
  report.set_count("largest_component", largest);
  report.set_count("isolated_vertices", isolated);
  std::string text = with_commas(sizes.size());
  if (sizes.size() > 1) {
    text += "; the largest has " + counted(largest, "vertex", "vertices");
    if (isolated > 0) text += "; " + counted(isolated, "isolated vertex", "isolated vertices");
  }
  report.line("components", text);
}

void report_diameter(Report& report, const Graph& graph, const Components& components,
                     Monitor& monitor) {
  const auto largest = std::ranges::max_element(components.sizes) - components.sizes.begin();
  const auto member = std::ranges::find(components.of_vertex, largest);
  const auto [low, high] =
      bound_diameter(graph, member - components.of_vertex.begin(), diameter_budget, monitor);
  const bool connected = components.sizes.size() == 1;
  connected&& low == high ? report.set_count("diameter", low) : report.set_null("diameter");
  report.set_count("diameter_low", low);
  report.set_count("diameter_high", high);
  const std::string text =
      low == high ? with_commas(low)
                  : fmt::format("between {} and {}", with_commas(low), with_commas(high));
  report.line("diameter", connected ? text : "infinite; " + text + " in the largest component");
}

std::string scientific(double logarithm) {
  // Rounding first keeps the mantissa below 10.
  const double digits = logarithm / std::numbers::ln10;
  const double exponent = std::floor(digits - std::log10(0.9999995));
  return fmt::format("about {:.5f}e{:.0f}", std::pow(10, digits - exponent), exponent);
}

void report_spanning_trees(Report& report, const Graph& graph, Monitor& monitor) {
  constexpr std::size_t longest_shown = 60;
  const auto [log_count, count] = count_spanning_trees(graph, monitor);
  count ? report.set_text("spanning_trees", *count) : report.set_null("spanning_trees");
  report.set_number("log_spanning_trees", log_count.value_or(NAN));
  std::string text = "too costly to count the spanning trees";
  if (count && count->size() <= longest_shown) {
    text = *count + (*count == "1" ? " spanning tree" : " spanning trees");
  } else if (log_count) {
    text = scientific(*log_count) + " spanning trees" + (count ? "; --json gives every digit" : "");
  }
  report.line("trees", text);
}

void report_attributes(Report& report, const std::string& owner, const Attributes& attributes,
                       const TextValues& texts) {
  std::vector<std::string> names;
  for (const auto& attribute : attributes) names.push_back(attribute.first);
  for (const auto& [name, values] : texts) {
    if (!attributes.contains(name) && is_quantity(values.back().text)) names.push_back(name);
  }
  report.set_texts(owner + "_attributes", names);
  if (!names.empty()) report.line(owner + " data", join(names, ", "));
}

}  // namespace

void report_graph_facts(Report& report, const Graph& graph, Monitor& monitor) {
  report_attributes(report, "vertex", graph.vertex_attributes(), graph.labels().vertex_texts);
  report_attributes(report, "edge", graph.edge_attributes(), graph.labels().edge_texts);
  if (graph.vertex_count() == 0) return;
  report_degrees(report, graph);
  const Components components = find_components(graph);
  report_components(report, components.sizes);
  report_diameter(report, graph, components, monitor);
  report_spanning_trees(report, graph, monitor);
}

}  // namespace locus
