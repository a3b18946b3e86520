#include "locus/actors/engines/shard.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"

namespace locus {

/// So few vertices' state stays in the processor's cache, and needs no prefetching.
constexpr Vertex vertices_in_cache = 512;

Shard::Shard(const RunInput& input, std::vector<Vertex> bounds, std::size_t index,
             const Monitor& monitor)
    : input_(input),
      monitor_(monitor),
      bounds_(std::move(bounds)),
      first_(bounds_[index]),
      last_(bounds_[index + 1]),
      stack_(make_stack(input, first_, last_, monitor)),
      calendar_(std::in_place, input.options.network->shortest_delay(), first_, last_) {
  tracing = marks.keeps_records = input.options.trace != nullptr;
}

void Shard::advance(Window window, Exchange& exchange) {
  exchange.mail.resize(bounds_.size() - 1);
  for (std::vector<Event>& packets : exchange.mail) {
    for (Event& packet : packets) calendar_->push(std::move(packet));
    packets.clear();
  }
  earlier_cost_ = cost();
  exchange.next_window = no_window;
  exchange.handled = 0;
  exchange_ = &exchange;
  try {
    run_window(window);
  } catch (const ProtocolFailure& failure) {
    exchange.failure = stack_->explain(failure);
  }
  exchange.next_window = std::min(exchange.next_window, calendar_->next_window());
  exchange.unfinished = last_ - first_ - finished;
  exchange.rounds = rounds;
  exchange.trace = std::exchange(trace, {});
}

void Shard::run_window(Window window) {
  window_end_ = calendar_->end_of(window);
  if (window_end_ > time_horizon) throw Refusal("the run would take over 36 years of virtual time");
  calendar_->open(window);
  for (Vertex v = first_; window == 0 && v < last_; ++v) {
    Event start{.vertex = v};
    handle(start);
    fire_imminent(nullptr);
  }
  calendar_->drain(
      [&](Event& event) {
        if (!imminent_.empty()) fire_imminent(&event);
        handle(event);
      },
      [&](const Event& event) {
        if (last_ - first_ > vertices_in_cache) stack_->prefetch(event);
      });
  fire_imminent(nullptr);
}

void Shard::fire_imminent(const Event* next) {
  while (!imminent_.empty()) {
    while (heap_size_ < std::ssize(imminent_)) {
      std::push_heap(imminent_.begin(), imminent_.begin() + ++heap_size_, follows);
    }
    const Event& first = imminent_.front();
    if (next != nullptr && next->vertex == first.vertex && precedes(*next, first)) return;
    std::ranges::pop_heap(imminent_, follows);
    Event timer = std::move(imminent_.back());
    imminent_.pop_back();
    --heap_size_;
    handle(timer);
  }
}

[[gnu::always_inline]] inline void Shard::handle(Event& event) {
  if (exchange_->handled++ % 1024 == 0) {
    monitor_.check();
    input_.check_backlog(calendar_->size() + imminent_.size());
  }
  now = event.time;
  stack_->handle(*this, event);
}

Event& Shard::place_for(Time time, Vertex vertex) {
  if (time < window_end_) [[unlikely]]
    return imminent_.emplace_back();
  if (vertex < first_ || vertex >= last_) return place_in_mail(time, vertex);
  return calendar_->place_for(time, vertex);
}

Event& Shard::place_in_mail(Time time, Vertex vertex) {
  exchange_->next_window = std::min(exchange_->next_window, calendar_->window_of(time));
  const auto shard = std::ranges::upper_bound(bounds_, vertex) - bounds_.begin() - 1;
  return exchange_->mail[shard].emplace_back();
}

ShardSummary Shard::summarise() {
  traffic.in_flight = calendar_->packet_count();
  // The outputs are about to need memory.
  calendar_.reset();
  return {cost(), earlier_cost_, stack_->leftovers()};
}

}  // namespace locus
