#include "locus/harness/inputs/roles.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct RoleCount {
  std::string name;
  /// None for the rest.
  std::optional<std::uint64_t> count;
};

std::vector<RoleCount> parse_roles(const std::string& text) {
  std::vector<RoleCount> roles;
  for (const std::string_view pair : split(text, ',')) {
    const std::vector<std::string_view> sides = split(pair, '=');
    if (sides.size() != 2 || trim(sides[0]).empty())
      throw InputError("{} is not CLASS=N; write them as in Replica=3,Client=rest",
                       in_quotes(trim(pair)));
    const RoleCount role{printable(trim(sides[0])), to_count(trim(sides[1]))};
    if (!role.count && lower_case(trim(sides[1])) != "rest")
      throw InputError("{} is neither a number of vertices nor rest", in_quotes(trim(sides[1])));
    if (!roles.empty() && !roles.back().count) throw InputError("only the last count may be rest");
    if (std::ranges::count(roles, role.name, &RoleCount::name) > 0)
      throw InputError("{} is given twice", in_quotes(role.name));
    roles.push_back(role);
  }
  if (roles.empty()) throw InputError("name some, as in Replica=3,Client=rest");
  return roles;
}

std::vector<RoleCount> read_counts(Settings& settings) {
  return settings.read("roles", parse_roles).value_or(std::vector<RoleCount>());
}

}  // namespace

std::vector<std::string> read_role_names(Settings& settings) {
  std::vector<std::string> names;
  for (RoleCount& role : read_counts(settings)) names.push_back(std::move(role.name));
  return names;
}

std::vector<ProtocolRole> read_roles(Settings& settings, Vertex vertices) {
  const std::vector<RoleCount> counts = read_counts(settings);
  std::uint64_t total = 0;
  for (const RoleCount& it : counts)
    total += std::min<std::uint64_t>(it.count.value_or(0), 1ULL << 40U);
  if (!counts.empty() && (total > vertices || (total < vertices && counts.back().count))) {
    settings.fail("roles",
                  fmt::format("they add up to {}, and the graph has {}", with_commas(total),
                              counted(vertices, "vertex", "vertices")));
  }
  std::vector<ProtocolRole> roles;
  for (const auto& [name, count] : counts) {
    const Vertex first = roles.empty() ? 0 : roles.back().last;
    roles.push_back({name, first, count ? first + static_cast<Vertex>(*count) : vertices});
  }
  return roles;
}

}  // namespace locus
