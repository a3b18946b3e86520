#include "locus/actors/network/queues.hpp"

#include <algorithm>

namespace locus {

Queues::Queues(const Hosts& hosts, Vertex first, Vertex last, Time end, bool plots)
    : hosts_(hosts), first_(first), end_(end), plots_(plots) {
  shared_[Resource::link].resize(last - first);
  for (const Resource resource : {Resource::uplink, Resource::downlink}) {
    if (hosts.limits(resource)) shared_[resource].resize(last - first);
    for (const auto& [whose, timeline] : hosts.spells) {
      const Vertex v = whose.second;
      if (whose.first == resource && first <= v && v < last)
        shared_[resource][v - first].contents = std::make_unique<Contents>();
    }
  }
}

Time Queues::finish(Resource resource, Vertex v, double bits, Time start) const {
  while (true) {
    const double rate = hosts_.value(resource, v, start) / 1e9;
    if (rate == 0) return start;
    const Time end = std::min(2 * time_horizon, start + to_time(bits / rate + 0.5));
    const Time change = hosts_.spells.empty() ? never : hosts_.next_change(resource, v, start);
    if (end <= change) return end;
    bits -= rate * static_cast<double>(change - start);
    start = change;
  }
}

Queues::Wait Queues::pass(Resource resource, Vertex v, std::uint32_t bits, Time now, bool may_lose,
                          Time emptied_at) {
  if (shared_[resource].empty()) return {now};
  Shared& queue = shared_[resource][v - first_];
  if (now >= queue.emptied_at) {
    queue.used -= queue.forgone();
    queue.free_at = queue.promised = 0;
    if (queue.contents) *queue.contents = {};
  }
  queue.emptied_at = emptied_at;
  const Time start = std::max(now, queue.free_at);
  double waiting = static_cast<double>(start - now) * hosts_.value(resource, v, now) / 1e9;
  Contents* const contents = queue.contents.get();
  if (contents != nullptr) {
    for (auto& all = contents->packets; !all.empty() && all.front().first <= now; all.pop_front())
      contents->bits -= all.front().second;
    waiting = contents->bits;
  }
  if (may_lose && is_full(waiting)) {
    const Time room = std::max(queue.promised, queue.free_at);
    queue.promised = finish(resource, v, bits, room);
    return {room, true};
  }
  const Time end = finish(resource, v, bits, start);
  if (end == now) return {now};
  queue.free_at = end;
  queue.used += end - start;
  if (contents != nullptr) contents->bits += contents->packets.emplace_back(end, bits).second;
  note(resource, v, waiting + bits, now, end);
  return {end};
}

Queues::Wait Queues::offer(Queue& link, const LinkLaw& law, Vertex v, std::uint32_t bits,
                           Time now) {
  const Time start = std::max(now, link.free_at);
  const double waiting = static_cast<double>(start - now) / law.nanoseconds_per_bit;
  if (is_full(waiting)) {
    const Time room = std::max(link.promised, link.free_at);
    link.promised = std::min(2 * time_horizon, room + law.transmission(bits));
    return {room, true};
  }
  note(Resource::link, v, waiting + bits, now, start + law.transmission(bits));
  return {now};
}

void Queues::note(Resource resource, Vertex v, double bits, Time now, Time free_at) {
  if (now > end_) return;
  Shared& queue = shared_[resource][v - first_];
  queue.longest = std::max(queue.longest, bits / 8);
  if (!plots_) return;
  const Time until = std::min({free_at, end_, queue.emptied_at});
  const auto left =
      static_cast<double>(free_at - until) / static_cast<double>(std::max<Time>(1, free_at - now));
  series_.add(resource, now, bits / 8, until, left * bits / 8);
}

void Queues::add_to(Load& load) const {
  for (const Resource resource : {Resource::uplink, Resource::downlink, Resource::link}) {
    for (Vertex v = first_; const Shared& queue : shared_[resource]) {
      load.note_work(resource, v, queue.used - queue.forgone(), queue.free_at - queue.forgone(),
                     end_);
      load.queue[resource].raise(queue.longest, v++);
    }
  }
  load.series += series_;
}

}  // namespace locus
