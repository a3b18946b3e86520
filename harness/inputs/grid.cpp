#include "locus/harness/inputs/grid.hpp"

#include <algorithm>

#include "locus/harness/inputs/input_pairs.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_source.hpp"

namespace locus {
namespace {

std::string column_name(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

bool is_seed(std::string_view option) {
  return option == "seed" || option == "network-seed";
}

void check_size(std::size_t rows, std::size_t factor) {
  if (factor <= Grid::most_rows / rows) return;
  throw Refusal("the sweep is past the limit of {} rows", with_commas(Grid::most_rows));
}

/// An axis for each option. One that may be repeated has an axis for each key, as in KEY=VALUE.
std::vector<Axis> option_axes(const Settings& settings, PairSplitter& pairs) {
  std::vector<Axis> axes;
  for (const OptionInfo& option : option_catalogue()) {
    const auto found = settings.entries().find(option.name);
    if (found == settings.entries().end()) continue;
    const auto& [name, entry] = *found;
    std::map<std::string, Axis> by_column;
    for (const std::string& value : entry.values) {
      if (is_seed(name)) {
        Settings alone;
        alone.set(name, value, entry.origin);
        alone.count(name);
      }
      std::string column = column_name(name);
      std::size_t value_start = 0;
      if (option.kind == ValueKind::repeated) {
        const auto [key, rest] = pairs.split(name, value);
        column += "." + printable(key);
        value_start = value.size() - rest.size();
      }
      by_column[column].values.push_back({{column, name, value, entry.origin, "", 0, value_start}});
      by_column[column].repeats = is_seed(name);
    }
    for (auto& [column, axis] : by_column) axes.push_back(std::move(axis));
  }
  return axes;
}

/// One axis for all the cases, in which each has every combination of its own lists.
Axis case_axis(const Settings& settings, const std::vector<Settings>& cases, PairSplitter& pairs) {
  Axis all;
  for (const Settings& one : cases) {
    if (const auto name = Settings(one).yield_to(settings))
      one.fail(*name, "is also set for the whole sweep");
    for (const auto& [name, entry] : one.entries()) {
      if (is_seed(name)) one.fail(name, "goes above the first table, so that cases share it");
    }
    std::vector<std::vector<Assignment>> combinations(1);
    for (const Axis& axis : option_axes(one, pairs)) {
      check_size(combinations.size(), axis.values.size());
      std::vector<std::vector<Assignment>> longer;
      for (const auto& combination : combinations) {
        for (const auto& value : axis.values) longer.emplace_back(combination).push_back(value[0]);
      }
      combinations = std::move(longer);
    }
    std::ranges::move(combinations, std::back_inserter(all.values));
    check_size(1, all.values.size());
  }
  return all;
}

/// The assignment's own cell, and one for each parameter of a graph, a model or a protocol.
std::vector<Label> labels_of(const Assignment& given) {
  const bool is_option = given.table_kind.empty();
  std::vector<Label> labels{
      {given.column, is_option ? given.key : "", given.value.substr(given.value_start)}};
  const bool has_parameters = given.key == "graph" || given.key == "model" ||
                              (given.key == "protocol" && !names_code(given.value));
  if (!has_parameters) return labels;
  const Spec spec(given.value);
  for (const std::string_view parameter : split(spec.argument(), ',')) {
    const std::size_t equals = parameter.find('=');
    if (equals == std::string_view::npos) continue;
    labels.push_back({given.column + "." + printable(lower_case(trim(parameter.substr(0, equals)))),
                      given.key, std::string(trim(parameter.substr(equals + 1)))});
  }
  return labels;
}

/// The first repetition has the seed itself. The others are short, since a spreadsheet would round
/// them, and differ from each other.
std::uint64_t repeated_seed(std::uint64_t seed, std::size_t repetition) {
  return repetition == 0 ? seed : derive_seed(seed, "repetition") % 1'000'000'000 + repetition;
}

}  // namespace

Grid::Grid(const Settings& settings, const std::vector<Settings>& cases,
           std::uint64_t repetitions) {
  PairSplitter pairs(settings, cases);
  if (!cases.empty()) add_axis(case_axis(settings, cases, pairs));
  for (Axis& axis : option_axes(settings, pairs)) add_axis(std::move(axis));
  for (const TableKind& kind : table_kinds()) {
    const std::vector<Settings>& tables = base_.tables(kind.name) = settings.tables(kind.name);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      for (const auto& [key, entry] : tables[i].entries()) {
        if (entry.values.size() == 1 || kind.takes_list(key)) continue;
        const std::string column = fmt::format("{}{}.{}", kind.name, i + 1, column_name(key));
        Axis axis;
        for (const std::string& value : entry.values) {
          axis.values.push_back({{column, key, value, entry.origin, kind.name, i}});
        }
        add_axis(std::move(axis));
      }
    }
  }
  check_size(size_, repetitions);
  add_axis({.values = std::vector<std::vector<Assignment>>(repetitions), .repeats = true});
  name_columns();
}

void Grid::add_axis(Axis axis) {
  check_size(size_, axis.values.size());
  size_ *= axis.values.size();
  axes_.push_back(std::move(axis));
}

void Grid::name_columns() {
  for (const Axis& axis : axes_) {
    std::vector<std::string>& own = by_axis_.emplace_back();
    if (axis.repeats) continue;
    std::map<std::string, std::string> first_text;
    for (const std::vector<Assignment>& value : axis.values) {
      for (const Assignment& given : value) {
        for (const Label& label : labels_of(given)) {
          const bool varies =
              first_text.try_emplace(label.column, label.text).first->second != label.text;
          const bool is_wanted = varies || label.column == given.column;
          if (is_wanted && std::ranges::count(own, label.column) == 0) own.push_back(label.column);
        }
      }
    }
    columns_.insert(columns_.end(), own.begin(), own.end());
  }
  columns_.insert(columns_.end(), {"repetition", "seed", "graph_seed"});
}

std::vector<std::size_t> Grid::place(std::size_t row) const {
  std::vector<std::size_t> place(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    place[axis] = row % axes_[axis].values.size();
    row /= axes_[axis].values.size();
  }
  return place;
}

Settings Grid::settings(std::size_t row, std::uint64_t seed) const {
  Settings settings = base_;
  const std::vector<std::size_t> at = place(row);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    for (const Assignment& given : axes_[axis].values[at[axis]]) {
      if (given.table_kind.empty()) {
        settings.add(given.key, given.value, given.origin);
      } else {
        settings.tables(given.table_kind)[given.table].set(given.key, given.value, given.origin);
      }
    }
  }

  // The seeds depend on nothing but the repetition, which pairs the rows across all other axes.
  seed = repeated_seed(settings.count("seed").value_or(seed), at.back());
  settings.set("seed", std::to_string(seed));
  if (const auto network_seed = settings.count("network-seed")) {
    settings.set("network-seed", std::to_string(repeated_seed(*network_seed, at.back())));
  }
  const auto graph = settings.entries().find("graph");
  if (graph != settings.entries().end()) {
    const Settings::Entry entry = graph->second;
    const std::string& source = entry.values[0];
    if (is_random_generator(source) && !Spec(source).find("seed")) {
      settings.set("graph",
                   fmt::format("{},seed={}", source, derive_seed(seed, "graph") % 1'000'000'000),
                   entry.origin);
    }
  }
  return settings;
}

std::vector<Label> Grid::labels(std::size_t row, std::uint64_t seed) const {
  std::vector<Label> labels;
  const std::vector<std::size_t> at = place(row);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    if (axes_[axis].repeats) continue;
    for (const Assignment& given : axes_[axis].values[at[axis]]) {
      std::ranges::move(labels_of(given), std::back_inserter(labels));
    }
  }
  Settings run = settings(row, seed);
  labels.push_back({"repetition", "", std::to_string(at.back() + 1)});
  labels.push_back({"seed", "", run.required_text("seed")});
  for (const std::string& graph : run.texts("graph")) {
    if (is_random_generator(graph)) {
      labels.push_back({"graph_seed", "graph", Spec(graph).find("seed").value_or("")});
    }
  }
  return labels;
}

}  // namespace locus
