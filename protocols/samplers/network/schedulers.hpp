#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>

#include "locus/protocols/interface/local.hpp"
#include "locus/protocols/interface/turn.hpp"
#include "locus/protocols/samplers/chain.hpp"
#include "locus/protocols/samplers/rules/coin.hpp"

// A scheduler decides when a vertex of a Glauber chain redraws its value. In each step it is asked,
// in this order:
//
//   void hear(MessageReader&);              for each message, which starts with the scheduler's
//   part std::optional<std::uint32_t> turn(const Round&);    the iteration to redraw in, if any
//   Message say(const Round&, bool moved);  its part of the broadcast, or no message for silence
//   bool is_done(const Round&) const;
//   static std::string describe(MessageReader&, const Chain&);   its part, in words
//
// The chain is right as long as no two neighbours ever move in the same step.

namespace locus {

/// Everybody moves at once, which is wrong.
class EveryoneScheduler {
 public:
  EveryoneScheduler(const Local& /*local*/, const Chain& chain) : iterations_(chain.iterations) {}

  void hear(MessageReader& /*reader*/) {}
  std::optional<std::uint32_t> turn(const Round& round) {
    if (round.number() == 0) return std::nullopt;
    return round.number() - 1;
  }
  Message say(const Round& round, bool /*moved*/) {
    return is_done(round) ? Message() : Message::signal();
  }
  bool is_done(const Round& round) const { return round.number() >= iterations_; }
  static std::string describe(MessageReader& /*reader*/, const Chain& /*chain*/) { return ""; }

 private:
  std::uint32_t iterations_;
};

/// A vertex moves if its random priority beats every neighbour's. Ties lose.
class LubyScheduler {
 public:
  LubyScheduler(const Local& /*local*/, const Chain& chain) : iterations_(chain.iterations) {}

  void hear(MessageReader& reader) { winning_ = reader.get(priority_bits) < priority_ && winning_; }
  std::optional<std::uint32_t> turn(const Round& round) {
    if (!winning_) return std::nullopt;
    return round.number() - 1;
  }
  Message say(const Round& round, bool /*moved*/) {
    if (is_done(round)) return {};
    priority_ = round.stream().word(round.number(), draw::priority);
    winning_ = true;
    return std::move(Message().put(priority_, priority_bits));
  }
  bool is_done(const Round& round) const { return round.number() >= iterations_; }
  static std::string describe(MessageReader& reader, const Chain& /*chain*/) {
    return fmt::format("priority {:.4f}, ",
                       static_cast<double>(reader.get(priority_bits)) * 0x1p-32);
  }

 private:
  std::uint32_t iterations_;
  std::uint32_t priority_ = 0;
  bool winning_ = false;
};

/// One vertex moves in each round, chosen by randomness that all share. It is not LOCAL.
class SequentialScheduler {
 public:
  SequentialScheduler(const Local& local, const Chain& chain)
      : iterations_(chain.iterations), count_(local.max_vertices()) {}

  void hear(MessageReader& /*reader*/) {}
  std::optional<std::uint32_t> turn(const Round& round) {
    const std::uint32_t iteration = round.number() - 1;
    if (round.number() == 0 ||
        sequential_turn(round.stream(), iteration, count_) != round.index()) {
      return std::nullopt;
    }
    return iteration;
  }
  Message say(const Round& round, bool moved) {
    return (moved || round.number() == 0) && !is_done(round) ? Message::signal() : Message();
  }
  bool is_done(const Round& round) const { return round.number() >= iterations_; }
  static std::string describe(MessageReader& /*reader*/, const Chain& /*chain*/) { return ""; }

 private:
  std::uint32_t iterations_;
  Variable count_;
};

/// The vertices colour the graph greedily, by rank. Then each moves once its neighbours in lower
/// classes have moved in this sweep, and the others in the last. So nobody needs to know how many
/// classes there are, or when the colouring is over.
class ChromaticScheduler {
 public:
  static constexpr unsigned tag_bits = 2;

  ChromaticScheduler(const Local& local, const Chain& chain)
      : iterations_(chain.iterations),
        id_(local.index()),
        id_bound_(local.max_vertices()),
        class_bound_(local.max_degree() + 1),
        degree_(local.degree()) {}

  void hear(MessageReader& reader) {
    const std::uint64_t tag = reader.get(tag_bits);
    if (tag == identifier) {
      const auto id = static_cast<Vertex>(reader.get_below(id_bound_));
      outranking_ += color_rank(id) > color_rank(id_) ? 1 : 0;
    } else if (tag == color_class) {
      const auto heard = static_cast<std::uint32_t>(reader.get_below(class_bound_));
      ++classes_heard_;
      if (!class_) taken_.push_back(heard);
      if (class_ && heard < *class_) ++awaited_;
    } else {
      --awaited_;
    }
  }

  std::optional<std::uint32_t> turn(const Round& /*round*/) {
    if (!class_ || classes_heard_ < degree_ || awaited_ > 0) return std::nullopt;
    awaited_ += degree_;
    return sweeps_++;
  }

  Message say(const Round& round, bool moved) {
    Message message;
    if (moved) {
      message.put(update, tag_bits);
    } else if (round.number() == 0) {
      if (iterations_ > 0) message.put(identifier, tag_bits).put_below(id_, id_bound_);
    } else if (!class_ && taken_.size() >= outranking_) {
      class_ = least_missing(taken_);
      awaited_ += std::ranges::lower_bound(taken_, *class_) - taken_.begin();
      message.put(color_class, tag_bits).put_below(*class_, class_bound_);
    }
    return message;
  }

  /// Only a run that has lost messages can reach the deadline.
  bool is_done(const Round& round) const {
    return sweeps_ >= iterations_ ||
           round.number() > id_bound_ + std::uint64_t{class_bound_} * iterations_;
  }

  static std::string describe(MessageReader& reader, const Chain& chain) {
    const Graph& graph = chain.model->graph();
    const std::uint64_t tag = reader.get(tag_bits);
    if (tag == identifier) return fmt::format("id {}, ", reader.get_below(graph.vertex_count()));
    if (tag != color_class) return "";
    return fmt::format("class {}, ", reader.get_below(graph.max_degree() + 1));
  }

 private:
  static constexpr std::uint64_t identifier = 0;
  static constexpr std::uint64_t color_class = 1;
  static constexpr std::uint64_t update = 2;

  std::uint32_t iterations_;
  Vertex id_;
  Vertex id_bound_;
  std::uint32_t class_bound_;
  Port degree_;
  Port outranking_ = 0;
  Port classes_heard_ = 0;
  std::uint32_t sweeps_ = 0;
  std::optional<std::uint32_t> class_;
  /// How many of the neighbours' updates must still come before the next move.
  std::int64_t awaited_ = 0;
  std::vector<std::uint32_t> taken_;
};

}  // namespace locus
