#include "locus/harness/inputs/link_data.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <set>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// The attribute with the first of these names or, failing that, with any of them in lower case.
std::optional<std::string> find_attribute(const Attributes& numbers, const TextValues& texts,
                                          const std::vector<std::string>& names) {
  if (numbers.contains(names[0]) || texts.contains(names[0])) return names[0];
  const auto matches = [&](const auto& entry) {
    return std::ranges::count(names, lower_case(entry.first)) > 0;
  };
  if (const auto found = std::ranges::find_if(numbers, matches); found != numbers.end()) {
    return found->first;
  }
  const auto found = std::ranges::find_if(texts, matches);
  return found == texts.end() ? std::nullopt : std::optional(found->first);
}

[[noreturn]] void fail_at_value(const std::string& owner, const std::string& attribute,
                                std::size_t line, std::string_view cause) {
  throw InputError("{}{} of {}: {}", line == 0 ? "" : fmt::format("line {} of the graph, ", line),
                   in_quotes(attribute), owner, cause);
}

const std::vector<double>* find_coordinate(const Graph& graph,
                                           const std::vector<std::string>& names) {
  const TextValues& texts = graph.labels().vertex_texts;
  const auto name = find_attribute(graph.vertex_attributes(), texts, names);
  if (!name) return nullptr;
  if (texts.contains(*name)) {
    const TextValue& value = texts.at(*name).front();
    fail_at_value("vertex " + in_quotes(graph.name(value.owner.from)), *name, value.line,
                  in_quotes(value.text) + " is not a number of degrees");
  }
  return &graph.vertex_attributes().at(*name);
}

/// Light in fibre along the great circle, in nanoseconds by arc.
std::vector<double> geographic_delays(const Graph& graph) {
  const auto* latitude = find_coordinate(graph, {"latitude", "lat"});
  const auto* longitude = find_coordinate(graph, {"longitude", "lon", "long", "lng"});
  if (latitude == nullptr || longitude == nullptr) {
    throw InputError("the graph's vertices have no latitude and longitude");
  }
  constexpr double radian = std::numbers::pi / 180;
  constexpr double earth_radius_km = 6371;
  constexpr double nanoseconds_per_km = 5000;
  std::vector<double> delays(graph.arc_count());
  for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
    const Vertex u = std::min(graph.tail(arc), graph.head(arc));
    const Vertex v = std::max(graph.tail(arc), graph.head(arc));
    for (const Vertex end : {u, v}) {
      if (std::abs((*latitude)[end]) > 90 || std::abs((*longitude)[end]) > 360) {
        throw InputError("vertex {} has coordinates that are not degrees on Earth",
                         in_quotes(graph.name(end)));
      }
    }
    const double north = std::sin(((*latitude)[u] - (*latitude)[v]) * radian / 2);
    const double east = std::sin(((*longitude)[u] - (*longitude)[v]) * radian / 2);
    const double chord =
        std::sqrt(north * north + std::cos((*latitude)[u] * radian) *
                                      std::cos((*latitude)[v] * radian) * east * east);
    const double km = 2 * earth_radius_km * std::asin(std::min(chord, 1.0));
    // Routers in one city often share their coordinates.
    delays[arc] = std::max(km, 1.0) * nanoseconds_per_km;
  }
  return delays;
}

/// Turns one attribute's numbers and texts into values of a link option.
class AttributeReader {
 public:
  AttributeReader(const Graph& graph, const LinkOption& option, std::string name,
                  std::string_view unit)
      : graph_(graph), option_(option), name_(std::move(name)) {
    if (unit.empty()) return;
    const bool scaled = unit.find_first_of("0123456789.") == 0;
    step_ = option.parse(fmt::format("{}{}", scaled ? "" : "1", unit));
  }

  std::vector<double> of_edges() const {
    std::vector<double> values = graph_.arc_attribute(name_);
    for (Arc arc = 0; arc < graph_.arc_count(); ++arc) {
      values[arc] = scaled(values[arc], {graph_.tail(arc), graph_.head(arc)});
    }
    for (const TextValue& value : texts(graph_.labels().edge_texts)) {
      if (const auto arc = graph_.find_arc(value.owner.from, value.owner.to)) {
        values[*arc] = std::fmin(values[*arc], parsed(value));
      }
    }
    for (Arc arc = 0; arc < graph_.arc_count(); ++arc) {
      if (graph_.labels().directed && !std::isnan(values[arc])) continue;
      values[arc] = std::fmin(values[arc], values[graph_.reverse(arc)]);
    }
    return values;
  }

  std::vector<double> by_vertex() const {
    std::vector<double> own(graph_.vertex_count(), NAN);
    if (graph_.vertex_attributes().contains(name_)) own = graph_.vertex_attributes().at(name_);
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) own[v] = scaled(own[v], {v, v});
    for (const TextValue& value : texts(graph_.labels().vertex_texts)) {
      own[value.owner.from] = parsed(value);
    }
    return own;
  }

  /// A link takes its sender's value or, for a name such as bandwidth_down, its receiver's.
  std::vector<double> of_vertices() const {
    const std::vector<double> own = by_vertex();
    const bool of_receiver = lower_case(name_).ends_with("down");
    std::vector<double> values(graph_.arc_count());
    for (Arc arc = 0; arc < graph_.arc_count(); ++arc) {
      values[arc] = own[of_receiver ? graph_.head(arc) : graph_.tail(arc)];
    }
    return values;
  }

 private:
  std::span<const TextValue> texts(const TextValues& all) const {
    return all.contains(name_) ? all.at(name_) : std::span<const TextValue>();
  }

  double scaled(double number, Edge owner) const {
    if (std::isnan(number)) return number;
    if (!step_) {
      fail(owner, 0,
           fmt::format("{} has no unit; write {}:UNIT, such as {}:{}", number, printable(name_),
                       printable(name_), option_.format(1e6).substr(1)));
    }
    const double value = number * *step_;
    // The option knows its own range. No link option has a value as large as the bound.
    if (std::abs(value) > 1e15) fail(owner, 0, fmt::format("{} is too large", number));
    parsed({owner, 0, option_.format(value)});
    return value;
  }

  double parsed(const TextValue& value) const {
    try {
      return option_.parse(value.text);
    } catch (const InputError& error) {
      fail(value.owner, value.line, error.what());
    }
  }

  [[noreturn]] void fail(Edge owner, std::size_t line, std::string_view cause) const {
    fail_at_value(owner.from == owner.to ? "vertex " + in_quotes(graph_.name(owner.from))
                                         : describe_edge(graph_, owner),
                  name_, line, cause);
  }

  const Graph& graph_;
  const LinkOption& option_;
  std::string name_;
  /// What a plain 1 stands for.
  std::optional<double> step_;
};

/// The attribute and the unit in ATTRIBUTE[:UNIT].
std::pair<std::string, std::string_view> split_request(const LinkOption& option,
                                                       std::string_view request) {
  const std::size_t colon = request.rfind(':');
  return {std::string(request.substr(0, colon)),
          colon == std::string::npos ? option.from_graph.plain_unit : request.substr(colon + 1)};
}

[[noreturn]] void refuse_attribute(const char* owners, const std::string& name,
                                   const Attributes& numbers, const TextValues& texts) {
  std::set<std::string> names;
  for (const auto& attribute : numbers) names.insert(printable(attribute.first));
  for (const auto& attribute : texts) names.insert(printable(attribute.first));
  throw InputError("the {} have no attribute {}; they have {}", owners, in_quotes(name),
                   names.empty() ? "none" : join({names.begin(), names.end()}, ", "));
}

}  // namespace

std::optional<std::string> find_vertex_attribute(const Graph& graph, const std::string& name) {
  return find_attribute(graph.vertex_attributes(), graph.labels().vertex_texts,
                        {name, lower_case(name)});
}

std::vector<double> vertex_data(const Graph& graph, const LinkOption& option,
                                const std::string& request) {
  const auto [name, unit] = split_request(option, request);
  if (const auto found = find_vertex_attribute(graph, name))
    return AttributeReader(graph, option, *found, unit).by_vertex();
  refuse_attribute("vertices", name, graph.vertex_attributes(), graph.labels().vertex_texts);
}

std::vector<double> link_data(const Graph& graph, const LinkOption& option,
                              const std::string& request) {
  if (option.name == "delay" && lower_case(request) == "geo") return geographic_delays(graph);
  const auto [name, unit] = split_request(option, request);
  const GraphLabels& labels = graph.labels();
  const std::vector<std::string> spellings{name, lower_case(name)};
  if (const auto found = find_attribute(labels.edge_attributes, labels.edge_texts, spellings)) {
    return AttributeReader(graph, option, *found, unit).of_edges();
  }
  if (const auto found = find_vertex_attribute(graph, name)) {
    return AttributeReader(graph, option, *found, unit).of_vertices();
  }
  refuse_attribute("edges", name, labels.edge_attributes, labels.edge_texts);
}

std::string describe_edge(const Graph& graph, Edge edge) {
  return fmt::format("the edge from {} to {}", in_quotes(graph.name(edge.from)),
                     in_quotes(graph.name(edge.to)));
}

}  // namespace locus
