#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "locus/actors/core/run_input.hpp"
#include "locus/actors/faults/schedule.hpp"

namespace locus {

/// The Byzantine vertices of one schedule, where no adversary runs them: they follow the protocol,
/// and their messages are changed on the way out.
class Liars {
 public:
  /// One vertex in one turn.
  class Liar {
   public:
    Liar(const Protocol& protocol, const VertexFaults& faults, std::span<const Message> heard,
         Random random)
        : protocol_(protocol),
          lies_(faults.lies),
          repeats_(faults.repeats),
          heard_(heard),
          random_(random) {}

    /// No message, if it keeps silent.
    Message instead_of(const Message& honest) {
      constexpr double share_of_silence = 0.25;
      if (lies_ == Lies::scripted) return honest;
      if (lies_ == Lies::numbers) return protocol_.forge(honest, random_);
      return random_.chance(share_of_silence) ? Message() : protocol_.lie(honest, heard_, random_);
    }

    /// How often it sends its next message.
    std::uint64_t copies() { return repeats_ ? 1 + random_.below(3) : 1; }

   private:
    const Protocol& protocol_;
    Lies lies_;
    bool repeats_;
    std::span<const Message> heard_;
    Random random_;
  };

  Liars(const RunInput& input, const FaultSchedule& schedule, std::uint64_t seed)
      : input_(input), schedule_(schedule), key_(derive_seed(seed, "byzantine")) {
    if (input.options.adversary != nullptr) return;
    for (const Vertex v : schedule.faulty_vertices()) {
      if (!schedule.at(v).byzantine.all().empty() && !schedule.at(v).twin) heard_.try_emplace(v);
    }
  }

  bool empty() const { return heard_.empty(); }

  /// Lies are more convincing in words that others have used.
  void hear(Vertex v, const Message& message) {
    constexpr std::size_t most_remembered = 16;
    const auto found = empty() || !message ? heard_.end() : heard_.find(v);
    if (found == heard_.end()) return;
    std::vector<Message>& heard = found->second;
    std::erase(heard, message);
    if (heard.size() == most_remembered) heard.erase(heard.begin());
    heard.push_back(message);
  }

  std::optional<Liar> at(Vertex v, Moment now, std::uint32_t turn) const {
    if (empty() || !schedule_.at(v).byzantine.contains(now) || schedule_.at(v).twin)
      return std::nullopt;
    return Liar(input_.protocol, schedule_.at(v), heard_.at(v),
                Random(key_, input_.options.sample, v, turn));
  }

 private:
  const RunInput& input_;
  const FaultSchedule& schedule_;
  std::uint64_t key_;
  std::unordered_map<Vertex, std::vector<Message>> heard_;
};

}  // namespace locus
