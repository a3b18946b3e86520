#include "locus/actors/engines/shard.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"

namespace locus {

Shard::Shard(const RunInput& input, std::vector<Vertex> bounds, std::size_t index,
             const Monitor& monitor)
    : input_(input),
      monitor_(monitor),
      bounds_(std::move(bounds)),
      first_(bounds_[index]),
      last_(bounds_[index + 1]),
      stack_(make_stack(input, first_, last_, monitor)),
      calendar_(std::in_place, input.options.network->shortest_delay(), first_, last_) {
  context_.tracing = context_.marks.keeps_records = input.options.trace != nullptr;
}

void Shard::advance(Window window, Exchange& exchange) {
  exchange.mail.resize(bounds_.size() - 1);
  for (std::vector<Event>& packets : exchange.mail) {
    for (Event& packet : packets) calendar_->push(std::move(packet));
    packets.clear();
  }
  earlier_cost_ = context_.cost();
  exchange.next_window = no_window;
  exchange.handled = 0;
  try {
    run_window(window, exchange);
  } catch (const ProtocolFailure& failure) {
    exchange.failure = stack_->explain(failure);
  }
  exchange.next_window = std::min(exchange.next_window, calendar_->next_window());
  exchange.unfinished = last_ - first_ - context_.finished;
  exchange.rounds = context_.rounds;
  exchange.trace = std::exchange(context_.trace, {});
}

void Shard::run_window(Window window, Exchange& exchange) {
  window_end_ = calendar_->end_of(window);
  if (window_end_ > time_horizon) throw Refusal("the run would take over 36 years of virtual time");
  calendar_->open(window);
  for (Vertex v = first_; window == 0 && v < last_; ++v) {
    Event start{.vertex = v};
    run_vertex(std::array{&start}, exchange);
  }
  for (auto events = calendar_->next_vertex(); !events.empty(); events = calendar_->next_vertex()) {
    run_vertex(events, exchange);
  }
}

inline void Shard::run_vertex(std::span<Event* const> events, Exchange& exchange) {
  for (auto next = events.begin(); next != events.end() || !imminent_.empty();) {
    if (imminent_.empty() || (next != events.end() && precedes(**next, imminent_.front()))) {
      handle(**next++, exchange);
    } else {
      std::ranges::pop_heap(imminent_, follows);
      Event timer = std::move(imminent_.back());
      imminent_.pop_back();
      handle(timer, exchange);
    }
  }
}

inline void Shard::handle(Event& event, Exchange& exchange) {
  if (exchange.handled++ % 1024 == 0) {
    monitor_.check();
    input_.check_backlog(calendar_->size() + imminent_.size());
  }
  context_.now = event.time;
  stack_->handle(context_, event);
  for (Event& emitted : context_.emitted) {
    if (emitted.time < window_end_) {
      imminent_.push_back(std::move(emitted));
      std::ranges::push_heap(imminent_, follows);
    } else if (first_ <= emitted.vertex && emitted.vertex < last_) {
      calendar_->push(std::move(emitted));
    } else {
      exchange.next_window = std::min(exchange.next_window, calendar_->window_of(emitted.time));
      const auto shard = std::ranges::upper_bound(bounds_, emitted.vertex) - bounds_.begin() - 1;
      exchange.mail[shard].push_back(std::move(emitted));
    }
  }
  context_.emitted.clear();
}

ShardSummary Shard::summarise() {
  context_.traffic.in_flight = calendar_->packet_count();
  // The outputs are about to need memory.
  calendar_.reset();
  return {context_.cost(), earlier_cost_, stack_->leftovers()};
}

}  // namespace locus
