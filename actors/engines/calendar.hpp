#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "locus/actors/network/event.hpp"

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

  /// The event must be later than the window that was last opened.
  void push(Event&& event) {
    ++size_;
    const Window window = window_of(event.time);
    if (window - present_ >= Window{ring_size}) return push_distant(std::move(event));
    Chunk*& chunk = ring_[window % ring_size];
    if (chunk == nullptr || chunk->size == chunk_events) chunk = add_chunk(window);
    chunk->events[chunk->size++] = std::move(event);
  }

  /// No earlier window may have events left.
  void open(Window window);
  /// The open window's events at its next vertex, in order. They last until the next call.
  /// Empty when the window is finished.
  std::span<Event* const> next_vertex();

 private:
  static constexpr std::size_t ring_size = 512;
  static constexpr std::uint32_t chunk_events = 32;

  /// Buckets are lists of these, recycled as soon as they are read, so memory follows the events.
  struct Chunk {
    Chunk* next = nullptr;
    std::uint32_t size = 0;
    std::array<Event, chunk_events> events;
  };

  void push_distant(Event&& event);
  Chunk* add_chunk(Window window);
  void sort_keys();
  void sort_group();
  Chunk& chunk_at(std::uint64_t key) const {
    return *open_chunks_[static_cast<std::uint32_t>(key) / chunk_events];
  }
  Event& event_at(std::uint64_t key) const { return chunk_at(key).events[key % chunk_events]; }

  Time width_;
  Vertex first_;
  unsigned vertex_bits_;
  Window present_ = 0;
  std::uint64_t size_ = 0;

  std::array<Chunk*, ring_size> ring_{};
  std::array<std::uint64_t, ring_size / 64> occupied_{};
  /// A heap of the events that were too far ahead for the ring.
  std::vector<Event> distant_;

  std::vector<std::vector<Chunk>> slabs_;
  Chunk* free_chunks_ = nullptr;

  std::vector<Chunk*> open_chunks_;
  /// For each event of the open window: its vertex, and below that its place in open_chunks_.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> spare_keys_;
  std::size_t next_key_ = 0;
  std::vector<Event*> group_;
  std::vector<std::pair<Time, Event*>> timed_group_;
};

}  // namespace locus
