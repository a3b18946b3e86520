#include "locus/harness/hosting/split.hpp"

#include <algorithm>

namespace locus {
namespace {

/// Each vertex joins the copy that holds the fewest of its neighbours; ties go round in turn.
std::vector<std::uint8_t> deal(const Graph& graph, std::uint8_t copies) {
  std::vector<std::uint8_t> copy_of(graph.vertex_count());
  std::vector<Port> held;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    held.assign(copies, 0);
    for (const Vertex u : graph.neighbours(v)) {
      if (u < v) ++held[(copy_of[u] + copies - v % copies) % copies];
    }
    copy_of[v] = (v + (std::ranges::min_element(held) - held.begin())) % copies;
  }
  return copy_of;
}

void absorb(std::uint64_t& digest, Port port, const Message& message) {
  for (std::uint32_t offset = 0; message && offset <= message.bits(); offset += 32) {
    const auto word = static_cast<std::uint32_t>(message.peek(offset, 32));
    const RandomBlock block = philox(digest, {word, port, message.bits(), 0});
    digest = join_words(block[0], block[1]);
  }
}

}  // namespace

class SplitProtocol::SplitProgram final : public Program {
 public:
  SplitProgram(const SplitProtocol& protocol, const RunSetup& setup)
      : protocol_(protocol), first_(setup.first) {
    // A child skips the vertices that are not its own. A plug-in cannot, so it gets them singly.
    if (protocol.in_children_) {
      for (const auto& copy : protocol.copies_) parts_.push_back(copy->instantiate(setup));
      return;
    }
    for (RunSetup one = setup; one.first < setup.last; ++one.first) {
      one.last = one.first + 1;
      parts_.push_back(protocol.copies_[protocol.copy_of_[one.first]]->instantiate(one));
    }
  }

  void step(std::span<Round> rounds) override {
    std::vector<Round> sorted(rounds.begin(), rounds.end());
    std::ranges::stable_sort(sorted, {}, [&](const Round& round) { return part(round.index()); });
    for (auto start = sorted.begin(), end = start; start != sorted.end(); start = end) {
      while (end != sorted.end() && part(end->index()) == part(start->index())) ++end;
      parts_[part(start->index())]->step({start, end});
    }
    for (Round& round : rounds) {
      round = *std::ranges::find(sorted, round.index(), &Round::index);
      for (Port port = 0; port < round.degree(); ++port) {
        absorb(protocol_.digests_[round.index()], port, round.outbox()[port]);
      }
      absorb_addressed(round);
    }
  }

  void react(const Stimulus& stimulus, Reaction& reaction) override {
    parts_[part(reaction.index())]->react(stimulus, reaction);
    for (const auto& [port, message] : reaction.sent()) {
      absorb(protocol_.digests_[reaction.index()], port, message);
    }
    absorb_addressed(reaction);
  }

  void restart(Vertex vertex) override { parts_[part(vertex)]->restart(vertex); }

  Output output(Vertex vertex) override { return parts_[part(vertex)]->output(vertex); }

 private:
  void absorb_addressed(const Turn& turn) const {
    if (turn.extras() == nullptr) return;
    for (const Addressed& letter : turn.extras()->sent) {
      absorb(protocol_.digests_[turn.index()], ~letter.vertex, letter.message);
    }
  }

  std::size_t part(Vertex vertex) const {
    return protocol_.in_children_ ? protocol_.copy_of_[vertex] : vertex - first_;
  }

  const SplitProtocol& protocol_;
  Vertex first_;
  std::vector<std::unique_ptr<Program>> parts_;
};

SplitProtocol::SplitProtocol(UserCode code, const Graph& graph, std::uint8_t copies)
    : in_children_(code.is_hosted()),
      copy_of_(deal(graph, copies)),
      digests_(graph.vertex_count()) {
  for (std::uint8_t copy = 0; copy < copies; ++copy) {
    code.hosts = [this, copy](Vertex v) { return copy_of_[v] == copy; };
    copies_.push_back(code.load_isolated_protocol());
  }
}

std::unique_ptr<Program> SplitProtocol::instantiate(const RunSetup& setup) const {
  return std::make_unique<SplitProgram>(*this, setup);
}

}  // namespace locus
