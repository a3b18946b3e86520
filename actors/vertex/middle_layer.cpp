#include "locus/actors/vertex/middle_layer.hpp"

#include "locus/models/base/text.hpp"

namespace locus {

void MiddleLayer::send_later(Context& context, Vertex v, Channel channel, Frame&& frame) {
  HeldFrame held{channel, std::move(frame)};
  if (!processes_.processors().hold_back(context, v, held)) release(context, v, held);
}

Time MiddleLayer::wake_after(Context& context, Vertex v, Time delay) const {
  const Time due = context.now + network_.faults().stretched(v, context.now, delay);
  if (network_.faults().down(v).overlaps(context.now, due)) return never;
  context.emit(due, v, Event::Kind::timer);
  return due;
}

std::string MiddleLayer::neighbours_where(Vertex v, const std::function<bool(Arc)>& chosen) const {
  std::vector<std::string> names;
  for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); ++arc) {
    if (chosen(arc)) names.push_back(graph_.name(graph_.head(arc)));
  }
  return join_first(std::move(names), 8);
}

}  // namespace locus
