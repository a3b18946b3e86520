#pragma once

#include <memory>

#include "locus/protocols/interface/protocol.hpp"

/// The classics of a course on the LOCAL model. Those that take a graph throw InputError, or
/// Refusal, if they are not for it.
namespace locus::classic {

std::shared_ptr<const Protocol> flood();
std::shared_ptr<const Protocol> bfs();
std::shared_ptr<const Protocol> async_bfs();
std::shared_ptr<const Protocol> echo();
std::shared_ptr<const Protocol> leader();
std::shared_ptr<const Protocol> gather(const Graph& graph, std::uint32_t radius);
std::shared_ptr<const Protocol> cole_vishkin(const Graph& graph);
std::shared_ptr<const Protocol> linial();
std::shared_ptr<const Protocol> random_coloring();
std::shared_ptr<const Protocol> luby_mis();
std::shared_ptr<const Protocol> maximal_matching();
std::shared_ptr<const Protocol> mst();
std::shared_ptr<const Protocol> mix();

constexpr std::uint32_t default_mix_iterations = 10;

/// Stands for the parent of a root, or the partner of a single vertex.
constexpr Port no_port = ~Port{0};

}  // namespace locus::classic
