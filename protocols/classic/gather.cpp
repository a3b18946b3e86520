#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/classic/algorithms.hpp"
#include "locus/protocols/interface/machine.hpp"

namespace locus::classic {
namespace {

/// Everyone tells its neighbours all that it has newly learnt. After t rounds a vertex knows every
/// edge with an end less than t hops away, which is all that any t-round protocol can know.
class Gather {
 public:
  Gather(const Local& local, std::uint32_t radius)
      : id_(local.id()), id_bound_(local.id_bound()), radius_(radius) {}

  void step(Round& round) {
    const std::vector<Link> news = learn(round.inbox());
    if (round.number() >= radius_ || (round.number() > 0 && news.empty())) return round.halt();
    Message message = Message().put_below(id_, id_bound_);
    for (const auto& [low, high] : news) {
      message.put_below(low, id_bound_).put_below(high, id_bound_);
    }
    round.broadcast(message);
  }

  Output output() const {
    std::vector<std::string> pairs;
    pairs.reserve(known_.size());
    for (const auto& [low, high] : known_) pairs.push_back(fmt::format("[{},{}]", low, high));
    return "[" + join(pairs, ",") + "]";
  }
  std::string describe() const {
    return fmt::format("id {}, knows {}", id_, counted(known_.size(), "edge"));
  }
  static std::string describe_message(const Message& message, std::uint32_t /*radius*/) {
    return fmt::format("my id and new edges, in {}", counted(message.bits(), "bit"));
  }

 private:
  using Link = std::pair<std::uint64_t, std::uint64_t>;

  /// Returns the edges that are new.
  std::vector<Link> learn(std::span<const Message> inbox) {
    std::vector<Link> heard;
    for (const Message& message : inbox) {
      if (!message) continue;
      MessageReader reader(message);
      heard.emplace_back(std::minmax({id_, reader.get_below(id_bound_)}));
      while (reader.bits_left() > 0) {
        heard.push_back({reader.get_below(id_bound_), reader.get_below(id_bound_)});
      }
    }
    std::ranges::sort(heard);
    heard.erase(std::unique(heard.begin(), heard.end()), heard.end());
    std::vector<Link> news;
    std::ranges::set_difference(heard, known_, std::back_inserter(news));
    std::ranges::inplace_merge(known_, known_.insert(known_.end(), news.begin(), news.end()));
    return news;
  }

  std::uint64_t id_;
  std::uint64_t id_bound_;
  std::uint32_t radius_;
  std::vector<Link> known_;
};

/// Each vertex keeps the edges of its ball, and hears of them from up to all of its neighbours.
void refuse_if_too_large(const Graph& graph, std::uint32_t radius) {
  constexpr std::uint64_t limit = 200'000'000;
  std::uint64_t copies = 0;
  std::vector<Vertex> seen_from(graph.vertex_count(), graph.vertex_count());
  std::vector<std::pair<Vertex, std::uint32_t>> ball;
  for (Vertex centre = 0; centre < graph.vertex_count(); ++centre) {
    ball.assign(1, {centre, 0});
    seen_from[centre] = centre;
    for (std::size_t next = 0; next < ball.size() && ball[next].second < radius; ++next) {
      const auto [v, distance] = ball[next];
      copies += std::uint64_t{graph.degree(v)} * (distance == 0 ? 1 : graph.degree(centre) + 1);
      for (const Vertex u : graph.neighbours(v)) {
        if (std::exchange(seen_from[u], centre) != centre) ball.emplace_back(u, distance + 1);
      }
    }
    if (copies > limit) {
      throw Refusal("gather would copy edges over {} times on this graph; lower its radius",
                    with_commas(limit));
    }
  }
}

}  // namespace

std::shared_ptr<const Protocol> gather(const Graph& graph, std::uint32_t radius) {
  refuse_if_too_large(graph, radius);
  return make_protocol<Gather>(fmt::format("gather:radius={}", radius), radius);
}

}  // namespace locus::classic
