#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "locus/actors/network/link_profile.hpp"

namespace locus {

/// One field of a LinkProfile as users meet it. Its row in the help, its key in [[link]], its place
/// in reports and a hunt's attempt to do without it all follow from this.
/// A value is a number: nanoseconds, bits a second, a share, or a place among some choices.
struct LinkOption {
  /// An option that takes each link's value from the graph file.
  struct FromGraph {
    std::string_view name;
    std::string_view placeholder;
    std::string_view help;
    /// Names the values in the summary.
    std::string_view plural;
    /// True in the JSON when the option is given.
    std::string_view json_key;
    /// The unit of plain numbers, if there is a usual one.
    std::string_view plain_unit;
  };
  struct Field {
    double (*get)(const LinkProfile&);
    void (*set)(LinkProfile&, double);
  };

  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  /// The option without which this one has no effect, if any.
  std::string_view shapes;
  Field field;
  /// Throws an InputError.
  double (*parse)(std::string_view);
  /// Text that `parse` reads back.
  std::string (*format)(double);
  /// Its part of the summary's line, with the separator in front. By default, ", NAME VALUE"
  /// unless the value is 0.
  std::string (*phrase)(const LinkProfile&) = nullptr;
  /// Under "network" in the JSON, which has the value in units of `json_unit`, or as text if that
  /// is 0.
  std::string_view json_key;
  double json_unit = 1;
  /// A hunt tries to do without the options in rising order of this, and keeps those with 0.
  int drop_order = 100;
  FromGraph from_graph;
  /// As Trait::file_only.
  bool is_file_only = false;
};

/// In the order of the help and the summary.
const std::vector<LinkOption>& link_options();

/// A value of `--latencies` without its `:rtt`.
std::string_view path_of_latencies(std::string_view value);

/// The sets of options that a hunt tries to do without: each option, and then those that shape it.
std::vector<std::vector<std::string>> droppable_link_options();

}  // namespace locus
