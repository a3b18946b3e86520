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
    Chunk*& chunk = ring_[static_cast<std::size_t>(window) % ring_size];
    if (chunk == nullptr || chunk->size == chunk_events) chunk = add_chunk(window);
    const auto fraction = static_cast<std::uint64_t>(time - window * width_) * scale_ >> 32U;
    chunk->ranks[chunk->size] = static_cast<std::uint32_t>(
        (std::uint64_t{vertex - first_} << 32U | fraction) >> rank_shift_);
    return chunk->events[chunk->size++];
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
      OpenChunk& open = open_chunks_[static_cast<std::uint32_t>(keys_[i]) / chunk_events];
      if (--open.unread == 0) open.chunk->next = std::exchange(free_chunks_, open.chunk);
    }
  }

 private:
  static constexpr std::size_t ring_size = 512;
  static constexpr std::uint32_t chunk_events = 32;

  /// Buckets are lists of these, recycled as soon as they are read, so memory follows the events.
  struct Chunk {
    Chunk* next = nullptr;
    std::uint32_t size = 0;
    /// For each event its vertex and, below that, roughly its time within the window.
    std::array<std::uint32_t, chunk_events> ranks{};
    std::array<Event, chunk_events> events;
  };
  struct OpenChunk {
    Chunk* chunk;
    std::uint32_t unread;
  };
  struct Distant {
    Time time;
    std::unique_ptr<Event> event;
  };

  Event& place_distant(Time time);
  Chunk* add_chunk(Window window);
  void sort_keys();
  /// Orders the events that share the rank of number `first`, and returns where they end.
  std::size_t break_ties(std::size_t first);
  Event& event_at(std::uint64_t key) const {
    const auto place = static_cast<std::uint32_t>(key);
    return open_chunks_[place / chunk_events].chunk->events[place % chunk_events];
  }

  Time width_;
  /// Takes a time within a window to a 64-bit fraction.
  std::uint64_t scale_;
  Vertex first_;
  unsigned rank_bits_;
  unsigned rank_shift_;
  Window present_ = 0;
  std::uint64_t size_ = 0;

  std::array<Chunk*, ring_size> ring_{};
  std::array<std::uint64_t, ring_size / 64> occupied_{};
  /// A heap of the events that were too far ahead for the ring.
  std::vector<Distant> distant_;

  std::vector<LargeVector<Chunk>> slabs_;
  Chunk* free_chunks_ = nullptr;

  std::vector<OpenChunk> open_chunks_;
  /// For each event of the open window: its rank, and below that its place in open_chunks_.
  LargeVector<std::uint64_t> keys_;
  LargeVector<std::uint64_t> spare_keys_;
};

}  // namespace locus
