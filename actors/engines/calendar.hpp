#pragma once

#include <array>
#include <memory>
#include <vector>

#include "locus/actors/network/event.hpp"
#include "locus/models/base/large_vector.hpp"

namespace locus {

/// The number of a slice of virtual time as long as the shortest delay. Nothing that one vertex
/// does in a window can reach another within it.
using Window = std::int64_t;
constexpr Window no_window = never;

/// A shard's future events, in a bucket for each window. A window is read vertex by vertex rather
/// than in order of time: the result is the same, and the vertices' memory is walked in order.
class Calendar {
 public:
  Calendar(Time width, Vertex first, Vertex last);

  Window window_of(Time time) const { return time / width_; }
  Time end_of(Window window) const { return (window + 1) * width_; }
  std::uint64_t size() const { return size_; }
  std::uint64_t packet_count() const;
  /// The first window with an event, or no_window.
  Window next_window() const;

  /// An unused event, to be filled with one that is later than the window last opened.
  Event& place_for(Time time, Vertex vertex) {
    ++size_;
    const Window window = window_of(time);
    if (window - present_ >= Window{ring_size}) return place_distant(time);
    Bucket& bucket = ring_[static_cast<std::size_t>(window) % ring_size];
    if (bucket.room == 0) add_chunk(window);
    const std::uint32_t slot = chunk_events - bucket.room--;
    const auto fraction = static_cast<std::uint64_t>(time - window * width_) * scale_ >> 32U;
    bucket.chunk->ranks[slot] = static_cast<std::uint32_t>(
        (std::uint64_t{vertex - first_} << 32U | fraction) >> rank_shift_);
    return bucket.chunk->events[slot];
  }
  void push(Event&& event) { place_for(event.time, event.vertex) = std::move(event); }

  /// No earlier window may have events left.
  void open(Window window);

  /// Calls `visit(Event&)` for the open window's events: by vertex, and for one vertex in order.
  /// Each is shown to `foresee(const Event&)` a little earlier.
  template <class Visit, class Foresee>
  void drain(const Visit& visit, const Foresee& foresee) {
    constexpr std::size_t lookahead = 12;
    const std::size_t count = keys_.size();
    for (std::size_t i = 0, ordered = 0; i < count; ++i) {
      if (i + 2 * lookahead < count) {
        const Event& later = event_at(keys_[i + 2 * lookahead]);
        __builtin_prefetch(&later);
        __builtin_prefetch(&later.packet.acknowledged);
        foresee(event_at(keys_[i + lookahead]));
      }
      if (i >= ordered && i + 1 < count && (keys_[i] ^ keys_[i + 1]) >> 32U == 0) {
        ordered = break_ties(i);
      }
      Event& event = event_at(keys_[i]);
      visit(event);
      event.packet.payload = Message();
      const std::uint32_t number = static_cast<std::uint32_t>(keys_[i]) / chunk_events;
      if (--links_[number].unread == 0) links_[number].next = std::exchange(first_free_, number);
    }
  }

 private:
  static constexpr std::size_t ring_size = 512;
  static constexpr std::uint32_t chunk_events = 32;
  static constexpr std::uint32_t none = ~0U;

  /// Buckets are lists of these, recycled as soon as they are read, so memory follows the events.
  struct Chunk {
    /// For each event its vertex and, below that, roughly its time within the window.
    std::array<std::uint32_t, chunk_events> ranks{};
    std::array<Event, chunk_events> events;
  };
  /// What is known of a chunk, kept apart so that following a list touches little memory.
  struct Link {
    Chunk* chunk;
    std::uint32_t next;
    std::uint32_t unread;
  };
  /// The newest chunk of a window. The older ones are full.
  struct Bucket {
    Chunk* chunk = nullptr;
    std::uint32_t number = none;
    std::uint32_t room = 0;
  };
  struct Distant {
    Time time;
    std::unique_ptr<Event> event;
  };

  Event& place_distant(Time time);
  void add_chunk(Window window);
  /// Calls `visit(number, size)` for each of a bucket's chunks.
  template <class Visit>
  void each_chunk(const Bucket& bucket, const Visit& visit) const;
  void sort_keys();
  /// Orders the events that share the rank of number `first`, and returns where they end.
  std::size_t break_ties(std::size_t first);
  Event& event_at(std::uint64_t key) const {
    const auto place = static_cast<std::uint32_t>(key);
    return links_[place / chunk_events].chunk->events[place % chunk_events];
  }

  Time width_;
  /// Takes a time within a window to a 64-bit fraction.
  std::uint64_t scale_;
  Vertex first_;
  unsigned rank_bits_;
  unsigned rank_shift_;
  Window present_ = 0;
  std::uint64_t size_ = 0;

  std::array<Bucket, ring_size> ring_;
  std::array<std::uint64_t, ring_size / 64> occupied_{};
  /// A heap of the events that were too far ahead for the ring.
  std::vector<Distant> distant_;

  std::vector<LargeVector<Chunk>> slabs_;
  std::vector<Link> links_;
  std::uint32_t first_free_ = none;

  /// For each event of the open window: its rank, and below that its chunk's number and its slot.
  LargeVector<std::uint64_t> keys_;
  LargeVector<std::uint64_t> spare_keys_;
};

}  // namespace locus
