#include "locus/harness/experiments/sweep/axis_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// An option's value, or one part of a graph, a model or a protocol.
struct Facet {
  std::string column;
  /// For a part, the option that it is part of.
  std::string owner;
  std::string text;
  /// A word, such as a family's name. No line joins two of these.
  bool is_kind = false;
};

/// A file belongs to no family, and its name is like the size of a generated graph.
void add_parts(const Assignment& given, std::vector<Facet>& facets) {
  const std::string& option = given.column;
  const Spec spec(given.value);
  if (spec.name().find_first_of("./") != std::string::npos) {
    return facets.push_back({option, option, given.value, option == "protocol"});
  }
  facets.push_back({option + ":", option, spec.name(), true});
  for (const std::string_view part : split(spec.argument(), ',')) {
    if (part.empty()) continue;
    const std::size_t equals = part.find('=');
    const std::string key =
        equals == std::string_view::npos ? "" : "." + lower_case(trim(part.substr(0, equals)));
    facets.push_back({option + key, option, std::string(trim(part))});
  }
}

std::vector<Facet> facets_of(const std::vector<Assignment>& setting, const std::string& x_column) {
  std::vector<Facet> facets;
  for (const Assignment& given : setting) {
    if (given.column == x_column) continue;
    if (given.key == "graph" || given.key == "model" || given.key == "protocol") {
      add_parts(given, facets);
    } else {
      const std::string value = given.value.substr(given.value_start);
      facets.push_back({given.column, "", value, value.find_first_of("0123456789.-") != 0});
    }
  }
  std::erase_if(facets, [&](const Facet& facet) { return facet.column == x_column; });
  return facets;
}

/// The values that a column takes among some settings, and the xs that go with them.
struct Pairings {
  std::set<std::string> texts;
  std::set<std::string> xs;
  std::set<std::pair<std::string, std::string>> pairs;
  std::size_t count = 0;

  void add(const std::string& text, const std::string& x) {
    texts.insert(text);
    xs.insert(x);
    pairs.emplace(text, x);
    ++count;
  }
  bool follows_x() const {
    return texts.size() > 1 && pairs.size() == texts.size() && pairs.size() == xs.size();
  }
};

/// Settings are akin if they have the same options, and the same words.
std::string kin_of(const std::vector<Facet>& facets) {
  std::string kin;
  for (const Facet& facet : facets) kin += facet.column + (facet.is_kind ? facet.text : "") + '\n';
  return kin;
}

/// As in "regular:d=3, loss 10%". A family is named where it varies, or one of its parts is named.
std::string name_of_facets(const std::vector<Facet>& all, const std::set<std::string>& named) {
  std::vector<std::string> words;
  std::string family;
  std::string open;
  for (const Facet& facet : all) {
    const bool is_family = facet.column.ends_with(':');
    if (is_family) family = facet.text;
    if (!named.contains(facet.column)) continue;
    const bool is_file = facet.owner == facet.column &&
                         std::ranges::count(all, facet.owner + ":", &Facet::column) == 0;
    if (facet.owner.empty()) {
      words.push_back(fmt::format("{} {}", facet.column, facet.text));
    } else if (is_family || is_file) {
      words.push_back(facet.text);
    } else if (open == facet.owner) {
      words.back() += (words.back() == family ? ":" : ",") + facet.text;
    } else {
      words.push_back(fmt::format("{}:{}", family, facet.text));
    }
    open = facet.owner;
  }
  return join(words, ", ");
}

}  // namespace

AxisNames name_axis(const Axis& axis, const std::string& x_column,
                    const std::vector<std::string>& xs) {
  std::vector<std::vector<Facet>> facets(axis.values.size());
  std::map<std::string, Pairings> overall;
  std::map<std::string, std::map<std::string, Pairings>> by_kin;
  for (std::size_t place = 0; place < facets.size(); ++place) {
    facets[place] = facets_of(axis.values[place], x_column);
    auto& among_kin = by_kin[kin_of(facets[place])];
    for (const Facet& facet : facets[place]) {
      overall[facet.column].add(facet.text, xs[place]);
      if (!xs[place].empty()) among_kin[facet.column].add(facet.text, xs[place]);
    }
  }

  AxisNames result;
  result.names.reserve(facets.size());
  for (const std::vector<Facet>& setting : facets) {
    auto& among_kin = by_kin[kin_of(setting)];
    std::set<std::string> named;
    for (const Facet& facet : setting) {
      const Pairings& everywhere = overall[facet.column];
      if (among_kin[facet.column].follows_x()) {
        result.followers.insert(facet.column);
      } else if (everywhere.texts.size() > 1 || everywhere.count < facets.size()) {
        named.insert(facet.column);
      }
    }
    result.names.push_back(name_of_facets(setting, named));
  }
  return result;
}

}  // namespace locus
