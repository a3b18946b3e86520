#include "locus/harness/checking/explore/graph_list.hpp"

#include <algorithm>

#include "locus/harness/inputs/graph_settings.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph6.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/models/readers/input_files.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus::exploring {
namespace {

bool holds_graph6(Settings& settings, const std::string& path, std::string_view text) {
  if (settings.has("format")) return settings.read("format", find_graph_format) == "graph6";
  const std::string name = lower_case(path);
  return name.ends_with(".g6") || name.ends_with(".graph6") ||
         is_graph6(trim(trim(text).substr(0, trim(text).find('\n'))));
}

}  // namespace

std::shared_ptr<const Graph> GraphList::at(std::size_t place) const {
  if (place == 0) return first;
  return std::make_shared<const Graph>(load_graph("graph6:" + codes[place]));
}

void GraphList::write(Settings& scenario, std::size_t place) const {
  if (codes.empty()) return;
  scenario.set("graph", "graph6:" + codes[place]);
  scenario.text("graph");
  scenario.erase("format");
}

GraphList read_graph_list(Settings& settings, Report& report, Monitor& monitor) {
  const std::string source = settings.required_text("graph");
  if (is_generator(source) || (source != "-" && !FileScope::exists(source))) {
    return {std::make_shared<const Graph>(read_graph(settings, report, monitor)), {}};
  }
  // A pipe can be read only once.
  FileContents files{{source, read_text(source, monitor)}};
  const FileScope scope(FileScope::Mode::supply, files);
  GraphList list;
  if (holds_graph6(settings, source, files[source])) {
    const auto keep = [&](Graph graph, std::string_view code) {
      if (!list.first) list.first = std::make_shared<const Graph>(std::move(graph));
      list.codes.emplace_back(code);
      return true;
    };
    for_each_graph6(source, keep, monitor);
  }
  if (list.codes.size() > 1) {
    report.line("graphs",
                fmt::format("{}, from {}", with_commas(list.size()), source_name(source)));
  } else {
    list.first = std::make_shared<const Graph>(read_graph(settings, report, monitor));
  }
  return list;
}

}  // namespace locus::exploring
