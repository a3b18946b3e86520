#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus {

struct GraphOptions {
  /// One of graph_format_names(). If empty, a file's extension decides, and then its content.
  std::string format;
  /// If given, receives a sentence for each line that was skipped as a title or a header.
  std::vector<std::string>* notes = nullptr;
  InputSource input;
};

/// The graph that `source` names: a generator such as "torus:8x8", a file, or "-" for standard
/// input. Throws an InputError that names the line and cause, or a Refusal past a limit.
Graph load_graph(const std::string& source, const GraphOptions& options = {},
                 Monitor& monitor = no_monitor());

/// The same from a file's content; it opens no file. `name` stands for the file's name: it starts
/// each message, and its extension suggests the format.
Graph parse_graph(std::string text, std::string_view name, const GraphOptions& options = {},
                  Monitor& monitor = no_monitor());

/// Whether load_graph takes `source` for a generator, and so opens no file.
bool is_generator(std::string_view source);
/// Whether `source` is a generator that takes `seed=`.
bool is_random_generator(std::string_view source);

std::vector<std::string> graph_format_names();
/// The format that a name or an extension stands for. Throws an InputError if there is none.
std::string find_graph_format(std::string_view name);

}  // namespace locus
