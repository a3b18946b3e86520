#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "locus/actors/link/unacknowledged.hpp"

namespace locus {

/// How many frames of one link may be on their way at once.
constexpr std::uint32_t link_window = 16;
/// The same behind a finite queue, which is then to be what holds a sender back. An acknowledgement
/// names only `link_window` frames past a gap, but there a sender is told of its losses.
constexpr std::uint32_t wide_link_window = 1024;

/// One end of a link: the queue of frames going out, and what has come in.
class LinkState {
 public:
  LinkState() = default;
  LinkState(const LinkState&) = delete;
  LinkState& operator=(const LinkState&) = delete;
  ~LinkState() {
    if (has_spilled_) delete spill();
  }

  std::uint32_t size() const {
    return has_spilled_ ? static_cast<std::uint32_t>(spill()->frames.size()) : size_;
  }
  std::uint32_t first_sequence() const { return first_sequence_; }
  Unacknowledged& operator[](std::uint32_t place) {
    return has_spilled_ ? spill()->frames[place] : near(place);
  }
  /// No frame in the window is due before this.
  Time earliest_due() const { return has_spilled_ ? 0 : std::min(even_.due, odd_.due); }
  [[gnu::always_inline]] Unacknowledged& push(Frame&& frame) {
    Unacknowledged& place =
        has_spilled_ || size_ == 2 ? spilled().frames.emplace_back() : near(size_++);
    place.keep(std::move(frame));
    return place;
  }
  /// Drops the frames that `packet` acknowledges, as far as they are at the front.
  void retire(const Packet& packet);

  /// Notes a frame's arrival. Returns whether it is new.
  bool note_arrival(std::uint32_t sequence);
  /// Tells the other end, in `packet`, what has arrived.
  void acknowledge_in(Packet& packet) {
    packet.acknowledged = expected_;
    packet.early = early_;
    acknowledge_by = never;
  }

  /// Keeps a frame that has overtaken others, until take_held finds that they have arrived.
  void hold(std::uint32_t sequence, Frame&& frame) { spilled().held[sequence] = std::move(frame); }
  /// The frame comes with its number in `sequence`.
  std::optional<Packet> take_held();
  bool is_next(std::uint32_t sequence) const { return sequence == expected_; }

  Time acknowledge_by = never;

 private:
  /// Takes over when two places are not enough. Under α they are.
  struct Spill {
    std::deque<Unacknowledged> frames;
    std::map<std::uint32_t, Frame> held;
    /// The frames that have arrived too far ahead for `early_`.
    std::set<std::uint32_t> far_ahead;
  };

  Unacknowledged& near(std::uint32_t place) {
    return (first_sequence_ + place) % 2 == 0 ? even_ : odd_;
  }
  /// While there is one, the two places are unused, and the first holds its address.
  Spill* spill() const { return std::bit_cast<Spill*>(static_cast<std::intptr_t>(even_.due)); }
  /// Spills, if it has not yet.
  Spill& spilled();
  void end_needless_spill();

  // The small fields lie in the padding of the places.
  [[no_unique_address]] Unacknowledged even_;
  /// A bit for the first frame that has not arrived, and for each of those after it.
  std::uint16_t early_ = 0;
  [[no_unique_address]] Unacknowledged odd_;
  std::uint8_t size_ = 0;
  bool has_spilled_ = false;
  std::uint32_t first_sequence_ = 0;
  /// The first frame that has not arrived.
  std::uint32_t expected_ = 0;
};

static_assert(sizeof(LinkState) == 64, "a packet should touch one cache line of its link");

}  // namespace locus
