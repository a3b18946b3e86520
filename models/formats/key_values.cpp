#include "locus/models/formats/key_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

bool is_caption(const KeyValues::Field& field) {
  return !field.numeric && (field.key == "label" || field.key == "name");
}

}  // namespace

void KeyValues::add(std::string_view key, std::string_view value, bool numeric) {
  input_.check_attributes(fields_.size() + 1, 1);
  fields_.push_back({std::string(key), std::string(value), numeric});
}

std::string_view KeyValues::value_of(std::string_view key) const {
  const auto found =
      std::ranges::find(fields_, key, [](const Field& f) { return lower_case(f.key); });
  return found == fields_.end() ? std::string_view() : found->value;
}

std::optional<KeyValues::Field> KeyValues::take(std::initializer_list<std::string_view> keys) {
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

KeyValues::Field KeyValues::take_end(std::initializer_list<std::string_view> keys) {
  auto field = take(keys);
  if (!field) input_.fail(fmt::format("an edge has no {}", *keys.begin()));
  return std::move(*field);
}

void KeyValues::set_vertex_attributes(GraphBuilder& builder, Vertex v) const {
  for (const Field& field : fields_) {
    if (is_caption(field)) {
      builder.set_caption(v, field.value);
    } else {
      builder.set_vertex_value(v, field.key, field.value);
    }
  }
}

void KeyValues::set_edge_attributes(GraphBuilder& builder) const {
  for (const Field& field : fields_) builder.set_edge_value(field.key, field.value);
}

}  // namespace locus
