#include "locus/actors/engines/delay_line.hpp"

#include <algorithm>

namespace locus {

void DelayLine::add_portion() {
  released_.emplace_back().events.reserve(portion_size);
}

void DelayLine::lower_oldest(Time due) {
  // The clock looks no closer than a slice, and so this is seldom called.
  const Time start = due - due % slice_;
  for (auto it = released_.rbegin(); it != released_.rend() && it->oldest > start; ++it) {
    it->oldest = start;
  }
}

void DelayLine::release(Time now) {
  const Window present = calendar_.window_of(now);
  for (Window next = 0; (next = calendar_.next_window()) < present;) {
    calendar_.open(next);
    released_until_ = calendar_.end_of(next);
    for (auto events = calendar_.take(); !events.empty(); events = calendar_.take()) {
      for (Event& event : events) push_prompt(std::move(event));
    }
  }
}

std::vector<Event> DelayLine::take() {
  if (released_.empty()) return {};
  std::vector<Event> events = std::move(released_.front().events);
  released_.pop_front();
  released_count_ -= events.size();
  return events;
}

DelayLine::Outline DelayLine::outline() const {
  Outline outline{.size = calendar_.size() + released_count_};
  if (calendar_.size() > 0) {
    outline.ready_at = calendar_.end_of(calendar_.next_window());
    outline.oldest = outline.ready_at - slice_;
  }
  if (released_.empty()) return outline;
  return {std::min(outline.oldest, released_.front().oldest), 0, outline.size};
}

std::uint64_t DelayLine::packet_count() const {
  std::uint64_t count = calendar_.packet_count();
  for (const Portion& portion : released_) {
    count += std::ranges::count_if(
        portion.events, [](const Event& event) { return event.kind == Event::Kind::packet; });
  }
  return count;
}

}  // namespace locus
