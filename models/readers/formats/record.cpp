#include "locus/models/readers/formats/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {

void Record::add(std::string_view key, std::string_view value, bool numeric) {
  input_.check_attributes(fields_.size() + 1, 1);
  fields_.push_back({std::string(key), std::string(value), numeric});
}

std::optional<Record::Field> Record::take(std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    auto found = std::ranges::find(fields_, key, &Field::key);
    if (found == fields_.end()) {
      found = std::ranges::find(fields_, key, [](const Field& f) { return lower_case(f.key); });
    }
    if (found == fields_.end()) continue;
    Field field = std::move(*found);
    fields_.erase(found);
    if (std::ranges::count(fields_, field.key, &Field::key) > 0) {
      input_.fail(fmt::format("{} is given twice", key));
    }
    return field;
  }
  return std::nullopt;
}

Record::Field Record::take_end(std::initializer_list<std::string_view> keys) {
  auto field = take(keys);
  if (!field) input_.fail(fmt::format("an edge has no {}", *keys.begin()));
  return std::move(*field);
}

void Record::set_vertex_attributes(GraphBuilder& builder, Vertex v) const {
  for (const auto& [key, value, numeric] : fields_) {
    const auto number = numeric ? to_number(value) : std::nullopt;
    if (number) builder.set_vertex_attribute(v, key, *number);
  }
}

void Record::set_edge_attributes(GraphBuilder& builder) const {
  for (const auto& [key, value, numeric] : fields_) {
    const auto number = numeric ? to_number(value) : std::nullopt;
    if (number) builder.set_edge_attribute(key, *number);
  }
}

}  // namespace locus
