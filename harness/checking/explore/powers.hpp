#pragma once

#include "locus/actors/network/options.hpp"

namespace locus::exploring {

/// What the adversary may do, beyond choosing the order of events.
struct Powers {
  std::uint32_t max_faulty = 0;
  /// How often one vertex may be struck, and how many of the next four one strike can be made of.
  std::uint32_t strikes = 1;
  std::uint32_t parts = 1;
  bool crash = false;
  bool amnesia = false;
  bool corrupt = false;
  /// A vertex may leave, and join again where it was. So may edges, `strikes` times in all.
  bool churn = false;
  bool stop = false;
  /// Any message may be lost that a faulty vertex sends, or is sent; or any at all.
  bool loses_sent = false;
  bool loses_received = false;
  bool loses_any = false;
  // These two are only for the event style.
  bool duplicate = false;
  /// Timers may run at different speeds in different turns.
  bool slow = false;
  /// What a Byzantine vertex may say, as JSON and as it travels. With none there is no such vertex.
  std::vector<std::string> lie_texts;
  std::vector<Message> lies;
  /// Event style: how many it may send each receiver, beyond those in place of its own messages.
  std::uint32_t extra_lies = 0;

  /// Adds what a name of `--faults` stands for. Returns false if the protocol can see none of that.
  /// Throws an InputError if the search cannot try it.
  bool add(const std::string& name, const Protocol& protocol, LinkMode links);

  bool has_strikes() const { return amnesia || corrupt || churn || crash; }
  bool restarts() const { return amnesia || churn; }
  bool does_anything() const { return fails_vertices() || churn || loses_any; }
  bool omits() const { return loses_sent || loses_received; }
  bool fails_vertices() const {
    return max_faulty > 0 && (stop || omits() || has_strikes() || !lies.empty());
  }
};

}  // namespace locus::exploring
