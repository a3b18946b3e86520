#include "locus/models/formats/graph_builder.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/cell_values.hpp"
#include "locus/models/graph/limits.hpp"
#include "locus/models/graph/unicode.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

/// NetworkX writes a position as (1, 2) or [1, 2], and Graphviz as 1,2 or 1,2!.
std::optional<std::pair<double, double>> to_position(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("([ ")));
  const std::vector<std::string_view> parts = split(text.substr(0, text.find_first_of(")]!")), ',');
  if (parts.size() < 2) return std::nullopt;
  const std::optional<double> x = to_number(trim(parts[0]));
  const std::optional<double> y = to_number(trim(parts[1]));
  return x && y ? std::optional(std::pair(*x, *y)) : std::nullopt;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return false;
  }
  return true;
}

std::uint32_t hash_of(std::string_view name) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
}

}  // namespace

void GraphBuilder::number_vertices(std::uint64_t count) {
  input_.limits().check(input_.place(), count, 0);
  vertex_count_ = count;
  labels_.first_number = 1;
}

Vertex GraphBuilder::numbered(std::string_view word) const {
  if (word.empty()) input_.fail("the line ends where a vertex should be");
  const auto number = to_count(word);
  if (!number || *number == 0 || *number > vertex_count_) {
    input_.fail(fmt::format("{} is not a vertex; the header makes them 1 to {}", in_quotes(word),
                            vertex_count_));
  }
  return *number - 1;
}

std::optional<std::size_t> GraphBuilder::small_number(std::string_view name) const {
  if (name.empty() || name.size() > 9 || (name[0] == '0' && name.size() > 1)) return std::nullopt;
  std::size_t number = 0;
  for (const char letter : name) {
    if (!is_digit(letter)) return std::nullopt;
    number = number * 10 + (letter - '0');
  }
  if (number > input_.text().size() / 4) return std::nullopt;
  return number;
}

std::size_t GraphBuilder::slot_of(std::string_view name, std::uint32_t hash) const {
  for (std::size_t at = hash;; ++at) {
    at &= by_hash_.size() - 1;
    const Slot& slot = by_hash_[at];
    if (slot.vertex == none || (slot.hash == hash && labels_.names[slot.vertex] == name)) return at;
  }
}

void GraphBuilder::index_by_hash(std::string_view name, Vertex v) {
  if (2 * ++hashed_ > by_hash_.size()) {
    for (const Slot& slot : std::exchange(by_hash_, std::vector<Slot>(2 * by_hash_.size()))) {
      if (slot.vertex != none) by_hash_[slot_of(labels_.names[slot.vertex], slot.hash)] = slot;
    }
  }
  const std::uint32_t hash = hash_of(name);
  by_hash_[slot_of(name, hash)] = {hash, v};
}

std::optional<Vertex> GraphBuilder::find(std::string_view name) const {
  Vertex v = none;
  if (const auto number = small_number(name)) {
    if (*number < by_number_.size()) v = by_number_[*number];
  } else if (is_ascii(name)) {
    v = by_hash_[slot_of(name, hash_of(name))].vertex;
  } else {
    const std::string plain = composed(name);
    v = by_hash_[slot_of(plain, hash_of(plain))].vertex;
  }
  return v == none ? std::nullopt : std::optional(v);
}

Vertex GraphBuilder::find_or_add(std::string_view name) {
  if (const auto known = find(name)) return *known;
  if (name.empty()) input_.fail("a vertex has no name");
  if (!is_utf8(name)) input_.fail("a vertex's name is not in UTF-8; save the file as UTF-8");
  if (vertex_count_ == most_vertices) input_.limits().check(input_.place(), most_vertices + 1, 0);
  std::string plain = composed(name);
  if (const auto number = small_number(name)) {
    if (*number >= by_number_.size()) by_number_.resize(*number + 1, none);
    by_number_[*number] = vertex_count_;
  } else {
    index_by_hash(plain, vertex_count_);
  }
  if (plain != name) spellings_.emplace_back(name, vertex_count_);
  labels_.names.push_back(std::move(plain));
  return vertex_count_++;
}

Vertex GraphBuilder::declare(std::string_view name) {
  if (find(name)) input_.fail(fmt::format("two vertices have the id {}", in_quotes(name)));
  return find_or_add(name);
}

Vertex GraphBuilder::declared(std::string_view name) const {
  const auto v = find(name);
  if (!v)
    input_.fail(fmt::format("an edge ends at {}, but no vertex has that id", in_quotes(name)));
  return *v;
}

void GraphBuilder::add_edge(Vertex from, Vertex to) {
  if (edges_.size() == most_edges) input_.limits().check(input_.place(), 0, most_edges + 1);
  edges_.push_back({from, to});
}

void GraphBuilder::set(Attributes& attributes, std::size_t owner, std::string_view name,
                       double value) {
  auto found = attributes.find(name);
  if (found == attributes.end()) found = attributes.try_emplace(std::string(name)).first;
  std::vector<double>& values = found->second;
  if (owner >= values.size()) {
    input_.check_attributes(attributes.size(), owner + 1);
    values.resize(owner + 1, NAN);
  }
  values[owner] = value;
}

void GraphBuilder::set_vertex_attribute(Vertex v, std::string_view name, double value) {
  set(labels_.vertex_attributes, v, name, value);
}

void GraphBuilder::set_edge_attribute(std::string_view name, double value) {
  set(labels_.edge_attributes, edges_.size() - 1, name, value);
}

void GraphBuilder::keep_text(TextValues& texts, Edge owner, std::string_view name,
                             std::string_view text) {
  // Only sites are words, and NA may be one.
  const bool is_site = name.size() == 4 && lower_case(name) == "site";
  if (is_site ? text.empty() : is_missing_value(text)) return;
  auto found = texts.find(name);
  if (found == texts.end()) found = texts.try_emplace(std::string(name)).first;
  std::vector<TextValue>& values = found->second;
  // Any use of the attribute fails at its first unreadable value, so a column of words costs
  // nothing.
  if (!values.empty() && !is_quantity(values.back().text) && !is_site) return;
  input_.check_attributes(1, static_cast<double>(++text_count_));
  values.push_back({owner, knows_lines_ ? input_.line() : 0, std::string(text.substr(0, 100))});
}

void GraphBuilder::set_vertex_value(Vertex v, std::string_view name, std::string_view text) {
  if (const auto number = to_number(trim(text))) return set_vertex_attribute(v, name, *number);
  if (const auto place = name == "pos" ? to_position(text) : std::nullopt) {
    set_vertex_attribute(v, "pos.x", place->first);
    return set_vertex_attribute(v, "pos.y", place->second);
  }
  if (name == "label" || name == "name") set_caption(v, text);
  keep_text(labels_.vertex_texts, {v, v}, name, trim(text));
}

void GraphBuilder::set_edge_value(std::string_view name, std::string_view text) {
  if (const auto number = to_number(trim(text))) return set_edge_attribute(name, *number);
  const Edge edge = edges_.back();
  if (edge.from != edge.to) keep_text(labels_.edge_texts, edge, name, trim(text));
}

void GraphBuilder::set_label(Vertex v, std::string_view label) {
  if (!trim(label).empty()) labels_.aliases.emplace_back(trim(label), v);
}

void GraphBuilder::set_caption(Vertex v, std::string_view caption) {
  caption = trim(caption);
  // Graphviz fills in what follows a backslash, such as \N for the vertex's id.
  const bool is_plain = !caption.empty() && caption.size() <= 1000 && is_utf8(caption) &&
                        caption.find('\\') == caption.npos && !to_number(caption);
  if (is_plain && (captions_.empty() || captions_.back().second != v)) {
    captions_.emplace_back(caption, v);
  }
}

void GraphBuilder::adopt_captions() {
  if (!labels_.aliases.empty()) return;
  const auto is_anothers_id = [&](const auto& caption) {
    return find(caption.first).value_or(caption.second) != caption.second;
  };
  if (std::ranges::none_of(captions_, is_anothers_id)) labels_.aliases = std::move(captions_);
}

// NetworkX numbers the ids of a file afresh, and keeps the graph's own names as labels.
void GraphBuilder::adopt_numeric_labels() {
  if (labels_.aliases.size() != vertex_count_) return;
  std::unordered_set<std::string_view> seen;
  for (const auto& alias : labels_.aliases) {
    if (!to_number(alias.first) || !seen.insert(alias.first).second) return;
  }
  for (auto& [label, v] : labels_.aliases) std::swap(label, labels_.names[v]);
  // An id such as n0 cannot be taken for one of the new names, and so stays in use.
  std::erase_if(labels_.aliases, [](const auto& id) { return to_number(id.first).has_value(); });
}

Graph GraphBuilder::finish() {
  if (vertex_count_ == 0) throw InputError("{}: the graph has no vertices", input_.source());
  input_.check_attributes(labels_.vertex_attributes.size(), vertex_count_);
  input_.check_attributes(labels_.edge_attributes.size(), edges_.size());
  for (auto& attribute : labels_.vertex_attributes) attribute.second.resize(vertex_count_, NAN);
  adopt_captions();
  for (auto& [spelling, v] : spellings_) labels_.names[v] = std::move(spelling);
  adopt_numeric_labels();
  return {vertex_count_, edges_, std::move(labels_)};
}

}  // namespace locus
