#include "locus/actors/engines/calendar.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace locus {

Calendar::Calendar(Time width, Vertex first, Vertex last)
    : width_(width), first_(first), vertex_bits_(bits_for(last - first)) {}

std::uint64_t Calendar::packet_count() const {
  const auto is_packet = [](const Event& event) { return event.kind == Event::Kind::packet; };
  std::uint64_t count = std::ranges::count_if(distant_, is_packet);
  for (const Chunk* chunk : ring_) {
    for (; chunk != nullptr; chunk = chunk->next) {
      count += std::ranges::count_if(std::span(chunk->events).first(chunk->size), is_packet);
    }
  }
  return count;
}

Window Calendar::next_window() const {
  const Window distant = distant_.empty() ? no_window : window_of(distant_.front().time);
  for (Window window = present_; window < present_ + Window{ring_size};) {
    const std::uint64_t ahead = occupied_[window % ring_size / 64] >> (window % 64);
    if (ahead != 0) return std::min(distant, window + std::countr_zero(ahead));
    window += 64 - window % 64;
  }
  return distant;
}

void Calendar::push_distant(Event&& event) {
  distant_.push_back(std::move(event));
  std::ranges::push_heap(distant_, std::greater(), &Event::time);
}

Calendar::Chunk* Calendar::add_chunk(Window window) {
  Chunk* chunk = free_chunks_;
  if (chunk != nullptr) {
    free_chunks_ = chunk->next;
  } else {
    if (slabs_.empty() || slabs_.back().size() == slabs_.back().capacity()) {
      slabs_.emplace_back().reserve(std::size_t{8} << std::min<std::size_t>(slabs_.size(), 13));
    }
    chunk = &slabs_.back().emplace_back();
  }
  chunk->next = ring_[window % ring_size];
  occupied_[window % ring_size / 64] |= std::uint64_t{1} << (window % 64);
  return chunk;
}

void Calendar::open(Window window) {
  present_ = window;
  while (!distant_.empty() && distant_.front().time < end_of(window)) {
    std::ranges::pop_heap(distant_, std::greater(), &Event::time);
    --size_;
    push(std::move(distant_.back()));
    distant_.pop_back();
  }
  open_chunks_.clear();
  occupied_[window % ring_size / 64] &= ~(std::uint64_t{1} << (window % 64));
  std::size_t count = 0;
  for (Chunk* chunk = std::exchange(ring_[window % ring_size], nullptr); chunk != nullptr;
       chunk = chunk->next) {
    open_chunks_.push_back(chunk);
    count += chunk->size;
  }
  size_ -= count;
  keys_.resize(count);
  std::uint64_t* key = keys_.data();
  for (std::size_t i = 0; i < open_chunks_.size(); ++i) {
    const Chunk& chunk = *open_chunks_[i];
    for (std::uint32_t slot = 0; slot < chunk.size; ++slot) {
      *key++ = std::uint64_t{chunk.events[slot].vertex - first_} << 32U | (i * chunk_events + slot);
    }
  }
  next_key_ = 0;
  sort_keys();
}

void Calendar::sort_keys() {
  constexpr unsigned most_digit_bits = 11;
  if (keys_.size() < 128) return std::sort(keys_.begin(), keys_.end());
  const unsigned passes = (vertex_bits_ + most_digit_bits - 1) / most_digit_bits;
  spare_keys_.resize(keys_.size());
  for (unsigned pass = 0; pass < passes; ++pass) {
    const unsigned digit_bits = (vertex_bits_ + passes - 1) / passes;
    const unsigned shift = 32 + pass * digit_bits;
    const std::uint64_t mask = (std::uint64_t{1} << digit_bits) - 1;
    std::vector<std::uint32_t> place(mask + 1);
    for (const std::uint64_t key : keys_) ++place[key >> shift & mask];
    std::exclusive_scan(place.begin(), place.end(), place.begin(), 0U);
    for (const std::uint64_t key : keys_) spare_keys_[place[key >> shift & mask]++] = key;
    keys_.swap(spare_keys_);
  }
}

std::span<Event* const> Calendar::next_vertex() {
  for (std::size_t i = next_key_ - group_.size(); i < next_key_; ++i) {
    Chunk& chunk = chunk_at(keys_[i]);
    if (--chunk.size == 0) chunk.next = std::exchange(free_chunks_, &chunk);
  }
  group_.clear();
  if (next_key_ == keys_.size()) return {};

  constexpr std::size_t lookahead = 16;
  const std::uint64_t vertex = keys_[next_key_] >> 32U;
  for (; next_key_ < keys_.size() && keys_[next_key_] >> 32U == vertex; ++next_key_) {
    if (next_key_ + lookahead < keys_.size()) {
      __builtin_prefetch(&event_at(keys_[next_key_ + lookahead]));
    }
    group_.push_back(&event_at(keys_[next_key_]));
  }
  if (group_.size() > 1) sort_group();
  return group_;
}

void Calendar::sort_group() {
  timed_group_.clear();
  for (Event* event : group_) timed_group_.emplace_back(event->time, event);
  std::ranges::sort(timed_group_, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : precedes(*a.second, *b.second);
  });
  std::ranges::transform(timed_group_, group_.begin(), &std::pair<Time, Event*>::second);
}

}  // namespace locus
