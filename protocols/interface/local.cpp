#include "locus/protocols/interface/local.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/protocols/interface/message.hpp"

namespace locus {
namespace {

/// Random identifiers have twice as many bits as vertex numbers.
unsigned half_width(Vertex vertex_count) {
  return std::clamp(bits_for(vertex_count), 4U, 31U);
}

}  // namespace

std::uint64_t Local::id() const {
  if (!has_id()) throw InputError("this protocol needs identifiers, and --ids is none");
  if (problem().ids == Ids::sequential) return vertex_;

  // A Feistel network is a permutation, so the identifiers are distinct without a table of them.
  const std::uint64_t key = derive_seed(setup_.seed, "id");
  const unsigned width = half_width(max_vertices());
  std::uint32_t left = 0;
  std::uint32_t right = vertex_;
  for (std::uint32_t pass = 0; pass < 6; ++pass) {
    left ^= philox(key, {right, pass, 0, setup_.sample})[0] >> (32 - width);
    std::swap(left, right);
  }
  return (std::uint64_t{left} << width) | right;
}

std::uint64_t Local::id_bound() const {
  if (problem().ids == Ids::sequential) return max_vertices();
  return std::uint64_t{1} << (2 * half_width(max_vertices()));
}

std::string_view Local::input() const {
  return problem().inputs.empty() ? std::string_view() : problem().inputs[vertex_];
}

double Local::weight(Port port) const {
  if (port >= degree()) throw std::out_of_range(fmt::format("there is no port {}", port));
  if (problem().weights.empty()) return 1;
  return problem().weights[graph().edge_of(graph().first_arc(vertex_) + port)];
}

std::optional<std::string_view> Local::param(std::string_view name) const {
  const auto found = problem().params.find(name);
  if (found == problem().params.end()) return std::nullopt;
  return found->second;
}

}  // namespace locus
