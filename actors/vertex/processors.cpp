#include "locus/actors/vertex/processors.hpp"

#include <algorithm>

namespace locus {

Processors::Processors(const RunInput& input, VertexRange range)
    : input_(input), faults_(input.options.network->faults()), range_(range) {}

Processors::Processor& Processors::of(Vertex v) {
  std::call_once(first_use_, [&] { processors_.resize(range_.size()); });
  std::unique_ptr<Processor>& it = processors_[v - range_.first];
  if (!it) it = std::make_unique<Processor>();
  return *it;
}

void Processors::occupy(Context& context, Vertex v, Time length) {
  Processor& it = of(v);
  if (!it.is_in_turn) it.free_at = std::max(it.free_at, context.now);
  const Time end =
      std::min(2 * time_horizon, it.free_at + faults_.stretched(v, context.now, length));
  it.used += end - std::exchange(it.free_at, end);
  context.emit(end, v, Event::Kind::incident);
}

bool Processors::hold_back(const Context& context, Vertex v, HeldFrame& held) {
  Processor& it = of(v);
  if (it.free_at <= context.now && it.outgoing.empty()) return false;
  held.since = context.now;
  held.due = it.free_at;
  it.outgoing.push(std::move(held));
  return true;
}

void Processors::enqueue(const Context& context, Event&& event) {
  Processor& it = of(event.vertex);
  if (event.packet.payload) {
    count_messages(it, 1, context.now);
    if (it.free_at > context.now) it.most_messages = std::max(it.most_messages, it.messages);
  }
  it.waiting.push(std::move(event));
  input_.check_backlog(++backlog_);
}

Event Processors::dequeue(const Context& context, Processor& it) {
  if (it.waiting.front().packet.payload) count_messages(it, -1, context.now);
  --backlog_;
  return it.waiting.pop();
}

void Processors::count_messages(Processor& it, int change, Time now) {
  if (input_.plots_queues() && now > it.since) {
    const auto length = static_cast<double>(it.messages);
    series_.add(Resource::processor, it.since, length, now, length);
  }
  it.messages += change;
  it.since = now;
}

void Processors::add_to(Load& load) const {
  for (Vertex place = 0; place < processors_.size(); ++place) {
    const Processor* it = processors_[place].get();
    if (it == nullptr) continue;
    const Vertex v = range_.first + place;
    load.note_work(Resource::processor, v, it->used, it->free_at, input_.options.limits.end_time);
    load.queue[Resource::processor].raise(static_cast<double>(it->most_messages), v);
  }
  load.series += series_;
}

}  // namespace locus
