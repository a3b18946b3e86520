#include "locus/harness/hosting/run_order.hpp"

#include <limits>
#include <mutex>
#include <set>
#include <type_traits>

#include "locus/actors/remote/packing.hpp"

namespace locus {

/// Any value will do, since the child is as trusted as the user.
template <class Enum>
  requires std::is_enum_v<Enum>
constexpr Enum last_value(Enum /*of*/) {
  return static_cast<Enum>(std::numeric_limits<std::underlying_type_t<Enum>>::max());
}

namespace {

/// Any other pointer does not compile, so that a new one cannot be lost unnoticed.
template <class Field>
concept StaysBehind = OneOf<Field, const Graph*, const Shares*, const Network*, TraceSink*,
                            TurnLog*, const Protocol*, const Checker*>;

void pass_label(Packer& out, const char* label) {
  out(std::string(label));
}

/// A sink may keep the event, and there are only a few labels.
void pass_label(Unpacker& in, const char*& label) {
  static std::mutex mutex;
  static std::set<std::string> labels;
  const std::scoped_lock lock(mutex);
  label = labels.insert(in.get<std::string>()).first->c_str();
}

}  // namespace

template <class Archive, OneOf<Problem, RunOptions, Checking, TraceEvent> Struct>
void serialize(Archive& archive, Struct& whole) {
  const auto pass = [&]<class Field>(Field& field) {
    if constexpr (std::is_same_v<Field, const char*>) {
      pass_label(archive, field);
    } else if constexpr (!StaysBehind<Field>) {
      archive(field);
    }
  };
  with_fields(whole, [&](auto&... fields) { (pass(fields), ...); });
}

template <class Archive>
void serialize(Archive& archive, LoggedTurn& turn) {
  archive(static_cast<TurnInput&>(turn), turn.ports, turn.effects, turn.error);
}

template <class Value>
void save(Packer& out, const Timeline<Value>& timeline) {
  out(std::vector(timeline.all().begin(), timeline.all().end()));
}

template <class Value>
void load(Unpacker& in, Timeline<Value>& timeline) {
  for (auto& [period, value] : in.get<std::vector<typename Timeline<Value>::Spell>>())
    timeline.add(period, value);
}

std::string to_bytes(const RunOrder& order) {
  return pack(order);
}

std::string to_bytes(const RunAnswer& answer) {
  return pack(answer, answer.result.load.series);
}

std::string to_bytes(const TraceEvent& event) {
  return pack(event);
}

RunOrder order_from(std::string_view bytes) {
  return Unpacker(bytes).get<RunOrder>();
}

RunAnswer answer_from(std::string_view bytes) {
  RunAnswer answer;
  Unpacker in(bytes);
  in(answer, answer.result.load.series);
  return answer;
}

void events_from(std::string_view bytes, const std::function<void(const TraceEvent&)>& take) {
  for (Unpacker in(bytes); !in.empty();) take(in.get<TraceEvent>());
}

}  // namespace locus
