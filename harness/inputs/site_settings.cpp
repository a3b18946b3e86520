#include "locus/harness/inputs/site_settings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "locus/harness/inputs/latency_matrix.hpp"
#include "locus/harness/inputs/link_data.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

/// By vertex, its attribute `site`, or nothing.
std::vector<std::string> stated_sites(const Graph& graph) {
  std::vector<std::string> names(graph.vertex_count());
  const std::optional<std::string> key = find_vertex_attribute(graph, "site");
  if (!key) return names;
  if (const auto numbers = graph.vertex_attributes().find(*key);
      numbers != graph.vertex_attributes().end()) {
    for (Vertex v = 0; v < names.size(); ++v) {
      if (!std::isnan(numbers->second[v])) names[v] = fmt::format("{}", numbers->second[v]);
    }
  }
  if (const TextValues& texts = graph.labels().vertex_texts; texts.contains(*key)) {
    for (const TextValue& value : texts.at(*key)) names[value.owner.from] = value.text;
  }
  return names;
}

/// By vertex, its row of the matrix.
std::vector<std::uint32_t> place_vertices(const Graph& graph, const LatencyMatrix& matrix) {
  std::map<std::string, std::uint32_t> rows;
  for (const std::string& name : matrix.names) rows.emplace(lower_case(name), rows.size());
  std::vector<std::uint32_t> places;
  for (std::uint32_t dealt = 0; const std::string& name : stated_sites(graph)) {
    if (!name.empty() && !rows.contains(lower_case(name))) {
      throw InputError("vertex {} is at {}, which is not in the matrix{}",
                       in_quotes(graph.name(places.size())), in_quotes(name),
                       suggestion(name, matrix.names));
    }
    places.push_back(name.empty() ? dealt++ % matrix.names.size() : rows[lower_case(name)]);
  }
  return places;
}

/// Dijkstra's search, until it has settled the `wanted` sites.
std::vector<double> quickest_times(const LatencyMatrix& matrix, std::size_t from,
                                   std::vector<std::uint32_t> wanted) {
  const std::size_t size = matrix.names.size();
  std::vector<double> times(size, INFINITY);
  std::vector<std::uint32_t> open(size);
  std::iota(open.begin(), open.end(), 0);
  times[from] = 0;
  while (!wanted.empty()) {
    const auto nearest =
        std::ranges::min_element(open, {}, [&](std::uint32_t site) { return times[site]; });
    const std::uint32_t via = std::exchange(*nearest, open.back());
    open.pop_back();
    std::erase(wanted, via);
    const double so_far = times[via];
    for (std::size_t to = 0; to < size; ++to)
      times[to] = std::min(times[to], so_far + matrix.at(via, to));
  }
  return times;
}

/// A gap takes the time of the way back, or else of the quickest path. Within a site it stays 0.
Sites sites_from(LatencyMatrix matrix, std::vector<std::uint32_t> places,
                 double nanoseconds_per_unit) {
  std::vector<std::uint32_t> used = places;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  Sites sites{.of_vertex = std::move(places)};
  for (std::uint32_t& place : sites.of_vertex)
    place = std::ranges::lower_bound(used, place) - used.begin();
  for (const std::uint32_t from : used) {
    sites.names.push_back(matrix.names[from]);
    for (const std::uint32_t to : used)
      sites.gaps += from != to && std::isinf(matrix.at(from, to)) ? 1 : 0;
  }
  for (std::size_t from = 0; from < matrix.names.size(); ++from) {
    for (std::size_t to = 0; to < matrix.names.size(); ++to) {
      if (std::isinf(matrix.at(from, to))) matrix.at(from, to) = matrix.at(to, from);
    }
  }
  for (const std::uint32_t from : used) {
    std::vector<std::uint32_t> gaps = used;
    std::erase_if(
        gaps, [&](std::uint32_t to) { return to == from || std::isfinite(matrix.at(from, to)); });
    const std::vector<double> quickest = quickest_times(matrix, from, gaps);
    for (const std::uint32_t to : used) {
      const double time = std::isfinite(matrix.at(from, to)) ? matrix.at(from, to) : quickest[to];
      if (std::isinf(time)) {
        throw InputError("there is no time from {} to {}, nor any path between them",
                         in_quotes(matrix.names[from]), in_quotes(matrix.names[to]));
      }
      // Virtual time needs 10ns.
      sites.delays.emplace_back(
          time == 0 ? 0 : std::max<Time>(10, std::llround(time * nanoseconds_per_unit)));
    }
  }
  return sites;
}

}  // namespace

void read_sites(Settings& settings, const Graph& graph, NetworkOptions& network) {
  if (!settings.has("latencies")) return;
  if (settings.has("link-delay"))
    settings.fail("link-delay", "--latencies gives the delays already");
  Sites& sites = network.sites = *settings.read("latencies", [&](const std::string& request) {
    const std::string path(path_of_latencies(request));
    LatencyMatrix matrix =
        parse_latency_matrix(settings.environment.input.read(path), source_name(path));
    std::vector<std::uint32_t> places = place_vertices(graph, matrix);
    return sites_from(std::move(matrix), std::move(places), path == request ? 1e6 : 0.5e6);
  });
  if (std::ranges::count(sites.delays, Duration::zero()) == 0)
    settings.decline("delay", "when --latencies gives every delay, also within a site");
  std::ranges::replace(sites.delays, Duration::zero(), network.link.delay);
  if (!sites.empty() && std::ranges::min(sites.delays) > Duration::zero() &&
      network.link.jitter > widest_jitter * std::ranges::min(sites.delays)) {
    settings.fail("jitter", "is over 10,000 times the least delay of --latencies");
  }
  network.arc_links.resize(graph.arc_count(), network.link);
  for (Arc arc = 0; arc < graph.arc_count(); ++arc)
    network.arc_links[arc].delay = sites.delay(graph.tail(arc), graph.head(arc));
}

}  // namespace locus
