#include "locus/actors/engines/calendar.hpp"
#include "locus/models/base/random.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace locus {

namespace {

constexpr unsigned digit_bits = 11;

/// Whole digits for the radix sort, with at least a few bits for the time.
unsigned rank_bits_for(Vertex vertices) {
  return std::min(32U, (bits_for(vertices) + 3 + digit_bits - 1) / digit_bits * digit_bits);
}

}  // namespace

Calendar::Calendar(Time width, Vertex first, Vertex last)
    : width_(width),
      scale_(~std::uint64_t{0} / width),
      first_(first),
      rank_bits_(std::max(2 * digit_bits, rank_bits_for(last - first))),
      rank_shift_(32 + bits_for(last - first) - rank_bits_) {}

template <class Visit>
void Calendar::each_chunk(const Bucket& bucket, const Visit& visit) const {
  for (std::uint32_t number = bucket.number; number != none; number = links_[number].next) {
    visit(number, number == bucket.number ? chunk_events - bucket.room : chunk_events);
  }
}

std::uint64_t Calendar::packet_count() const {
  const auto is_packet = [](const Event& event) { return event.kind == Event::Kind::packet; };
  std::uint64_t count = 0;
  for (const Distant& distant : distant_) count += is_packet(*distant.event) ? 1 : 0;
  for (const Bucket& bucket : ring_) {
    each_chunk(bucket, [&](std::uint32_t number, std::uint32_t size) {
      count +=
          std::ranges::count_if(std::span(links_[number].chunk->events).first(size), is_packet);
    });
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
  const Time time = event.time;
  distant_.emplace_back(time, std::make_unique<Event>(std::move(event)));
  std::ranges::push_heap(distant_, std::greater(), &Distant::time);
}

void Calendar::add_chunk(Window window) {
  if (first_free_ == none) {
    if (slabs_.empty() || slabs_.back().size() == slabs_.back().capacity()) {
      const std::size_t doublings = std::min<std::size_t>(slabs_.size(), 10);
      slabs_.emplace_back().reserve(std::size_t{10} << doublings);
    }
    first_free_ = static_cast<std::uint32_t>(links_.size());
    links_.push_back({&slabs_.back().emplace_back(), none, 0});
  }
  const std::uint32_t number = first_free_;
  Bucket& bucket = ring_[window % ring_size];
  first_free_ = std::exchange(links_[number].next, bucket.number);
  bucket = {links_[number].chunk, number, chunk_events};
  occupied_[window % ring_size / 64] |= std::uint64_t{1} << (window % 64);
}

void Calendar::open(Window window) {
  present_ = window;
  present_start_ = window * width_;
  keys_taken_ = 0;
  while (!distant_.empty() && distant_.front().time < end_of(window)) {
    std::ranges::pop_heap(distant_, std::greater(), &Distant::time);
    --size_;
    push(std::move(*distant_.back().event));
    distant_.pop_back();
  }
  occupied_[window % ring_size / 64] &= ~(std::uint64_t{1} << (window % 64));
  const Bucket bucket = std::exchange(ring_[window % ring_size], {});
  std::size_t count = 0;
  each_chunk(bucket, [&](std::uint32_t /*number*/, std::uint32_t size) { count += size; });
  size_ -= count;
  keys_.resize(count);
  // Back to front, since the list starts with the newest chunk: the keys are then nearly in order.
  each_chunk(bucket, [&](std::uint32_t number, std::uint32_t size) {
    Link& link = links_[number];
    if (link.next != none) {
      __builtin_prefetch(&links_[link.next].chunk->ranks.front());
      __builtin_prefetch(&links_[link.next].chunk->ranks.back());
    }
    link.unread = size;
    count -= size;
    for (std::uint32_t slot = 0; slot < size; ++slot) {
      keys_[count + slot] = join_words(link.chunk->ranks[slot], number * chunk_events + slot);
    }
  });
  sort_keys();
  break_ties();
}

std::span<Event> Calendar::take() {
  constexpr std::size_t lookahead = 24;
  for (Event& event : std::span(taken_).first(taken_count_)) event.packet.payload = Message();
  const std::span<const std::uint64_t> keys = std::span(keys_).subspan(keys_taken_);
  const std::size_t count = taken_count_ = std::min(keys.size(), taken_.size());
  Link* const links = links_.data();
  for (std::size_t i = 0; i < count; ++i) {
    if (i + lookahead < keys.size()) prefetch_items(&event_at(keys[i + lookahead]), 1);
    const auto place = static_cast<std::uint32_t>(keys[i]);
    Link& link = links[place / chunk_events];
    relocate(link.chunk->events[place % chunk_events], taken_[i]);
    if (--link.unread == 0) link.next = std::exchange(first_free_, place / chunk_events);
  }
  keys_taken_ += count;
  return std::span(taken_).first(count);
}

void Calendar::sort_keys() {
  if (keys_.size() < 192) return std::sort(keys_.begin(), keys_.end());
  constexpr std::uint64_t mask = (1U << digit_bits) - 1;
  spare_keys_.resize(keys_.size());
  for (unsigned shift = 32; shift < 32 + rank_bits_; shift += digit_bits) {
    std::array<std::uint32_t, mask + 1> place{};
    for (const std::uint64_t key : keys_) ++place[key >> shift & mask];
    std::exclusive_scan(place.begin(), place.end(), place.begin(), 0U);
    for (const std::uint64_t key : keys_) spare_keys_[place[key >> shift & mask]++] = key;
    keys_.swap(spare_keys_);
  }
}

void Calendar::break_ties() {
  const auto is_tie = [](std::uint64_t a, std::uint64_t b) { return (a ^ b) >> 32U == 0; };
  for (auto first = keys_.begin();
       (first = std::adjacent_find(first, keys_.end(), is_tie)) != keys_.end();) {
    const auto last = std::find_if_not(first, keys_.end(),
                                       [&](std::uint64_t key) { return is_tie(key, *first); });
    std::sort(first, last,
              [&](std::uint64_t a, std::uint64_t b) { return precedes(event_at(a), event_at(b)); });
    first = last;
  }
}

}  // namespace locus
