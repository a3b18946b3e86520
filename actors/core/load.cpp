#include "locus/actors/core/load.hpp"

#include <algorithm>

namespace locus {

const char* name_of(Resource resource) {
  constexpr std::array names{"uplink", "downlink", "processor", "link"};
  return names.at(static_cast<std::size_t>(resource));
}

void QueueSeries::add(Resource resource, Time from, double first, Time until, double last) {
  constexpr Time most_spans = 256;
  while (until / width >= most_spans) widen();
  spans.resize(std::max<std::size_t>(spans.size(), until / width + 1));
  const double slope = until > from ? (last - first) / static_cast<double>(until - from) : 0;
  for (Time span = from / width; span <= until / width; ++span) {
    const auto passed = static_cast<double>(std::max<Time>(0, span * width - from));
    spans[span][resource] = std::max(spans[span][resource], first + slope * passed);
  }
}

namespace {

void keep_longer(ByResource<double>& queues, const ByResource<double>& others) {
  for (std::size_t i = 0; i < queues.all.size(); ++i)
    queues.all[i] = std::max(queues.all[i], others.all[i]);
}

}  // namespace

void QueueSeries::widen() {
  std::vector<ByResource<double>> wider((spans.size() + 1) / 2);
  for (std::size_t i = 0; i < spans.size(); ++i) keep_longer(wider[i / 2], spans[i]);
  spans = std::move(wider);
  width *= 2;
}

QueueSeries& QueueSeries::operator+=(QueueSeries more) {
  if (more.spans.empty()) return *this;
  while (width < more.width) widen();
  while (more.width < width) more.widen();
  spans.resize(std::max(spans.size(), more.spans.size()));
  for (std::size_t i = 0; i < more.spans.size(); ++i) keep_longer(spans[i], more.spans[i]);
  return *this;
}

void Load::Peak::raise(double other, Vertex at) {
  if (other > amount || (other == amount && at < vertex)) *this = {other, at};
}

void Load::note_work(Resource resource, Vertex v, Time used, Time free_at, Time end) {
  use[resource].raise(static_cast<double>(used - std::max<Time>(0, free_at - end)), v);
  span = std::max(span, std::min(free_at, end));
}

void Load::close(Time length) {
  span = std::max({span, length, Time{1}});
  for (Peak& peak : use.all) peak.amount /= static_cast<double>(span);
}

Load& Load::operator+=(const Load& more) {
  for (std::size_t i = 0; i < use.all.size(); ++i) {
    use.all[i].raise(more.use.all[i].amount, more.use.all[i].vertex);
    queue.all[i].raise(more.queue.all[i].amount, more.queue.all[i].vertex);
  }
  span = std::max(span, more.span);
  series += more.series;
  return *this;
}

Pace& Pace::operator+=(const Pace& more) {
  slowdown = std::max(slowdown, more.slowdown);
  has_clock |= more.has_clock;
  for (std::size_t i = 0; i < late.size(); ++i) late[i] = std::max(late[i], more.late[i]);
  return *this;
}

}  // namespace locus
