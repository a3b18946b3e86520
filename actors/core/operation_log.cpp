#include "locus/actors/core/operation_log.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <tuple>

#include "locus/models/base/text.hpp"

namespace locus {

void OperationLog::add(OperationEvent& event, Moment moment, bool is_traced, bool is_believed,
                       Time overtime) {
  const std::scoped_lock lock(mutex_);
  Client& client = clients_[event.vertex];
  const Operation::Point point{moment, event.turn, client.events++};
  if (!event.result) {
    client.open[event.number] = operations_.size();
    operations_.push_back({event.vertex, event.number, event.name, event.arguments, point});
    return;
  }
  const auto open = client.open.extract(event.number);
  if (!open) refuse_response(event.vertex);
  Operation& operation = operations_[open.mapped()];
  if (is_believed) {
    operation.result = event.result;
    operation.end = point;
    operation.overtime = overtime;
  }
  if (!is_traced) return;
  event.name = operation.name;
  event.arguments = operation.arguments;
}

std::vector<Operation> OperationLog::history() && {
  std::ranges::sort(operations_, {}, [](const Operation& it) {
    return std::tuple(it.start.moment, it.vertex, it.start.place);
  });
  return std::move(operations_);
}

void OperationLog::refuse_response(Vertex vertex) {
  throw ProtocolFailure(vertex,
                        "it responded twice to an operation, or to one that it has not invoked");
}

std::string operation_in_words(const Operation& operation, bool in_rounds) {
  const auto when = [&](const Operation::Point& point) {
    return in_rounds ? fmt::format("round {}", point.moment)
                     : fmt::format("{}ms", static_cast<double>(point.moment) / 1e6);
  };
  const std::string call = call_in_words(operation.name, operation.arguments);
  if (!operation.result)
    return fmt::format("{}, from {}, never answered", call, when(operation.start));
  return fmt::format("{} → {}, from {} to {}", call, shortened(to_json_text(*operation.result), 60),
                     when(operation.start), when(operation.end));
}

}  // namespace locus
