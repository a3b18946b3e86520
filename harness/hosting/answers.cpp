#include "locus/harness/hosting/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "locus/harness/hosting/host.hpp"
#include "locus/harness/hosting/payload.hpp"
#include "locus/models/base/text.hpp"

namespace locus::answers {

using nlohmann::json;

namespace {

bool fits_32_bits(const json& value) {
  return value.is_number_unsigned() && value.get<std::uint64_t>() <= ~std::uint32_t{0};
}

/// The member as a list of two-item lists that pass `valid`.
template <class Valid>
const json& pairs(const json& answer, const char* key, const char* expected, const Valid& valid) {
  const json& list = member(answer, key);
  if (!list.is_null() && !list.is_array()) refuse(key, expected, list);
  for (const json& pair : list) {
    if (!pair.is_array() || pair.size() != 2 || !valid(pair[0], pair[1])) {
      refuse(key, expected, list);
    }
  }
  return list;
}

/// Responses to earlier operations come first, as in a client's loop. Any other follows its own
/// invocation.
void invoke_and_respond(const json& answer, Turn& turn) {
  const json& invoked = member(answer, "invoke");
  const auto is_call = [](const json& it) {
    return it.is_array() && it.size() >= 2 && it[0].is_number_unsigned() && it[1].is_string();
  };
  if (!invoked.is_null() &&
      (!invoked.is_array() || !std::all_of(invoked.begin(), invoked.end(), is_call)))
    refuse("invoke", "a list of [number, name, argument, ...]", invoked);
  const auto is_number = [](const json& number, const json&) {
    return number.is_number_unsigned();
  };
  std::map<std::uint64_t, Output> at_once;
  std::set<std::uint64_t> begun;
  for (const json& call : invoked) begun.insert(call[0].get<std::uint64_t>());
  for (const json& it : pairs(answer, "respond", "a list of [number, result]", is_number)) {
    const auto number = it[0].get<std::uint64_t>();
    if (!begun.contains(number) || !at_once.emplace(number, value_of(it[1])).second)
      turn.respond(number, value_of(it[1]));
  }
  for (const json& call : invoked) {
    std::vector<Output> arguments;
    std::transform(call.begin() + 2, call.end(), std::back_inserter(arguments), value_of);
    const auto number = call[0].get<std::uint64_t>();
    turn.invoke_as(number, call[1].get<std::string>(), std::move(arguments));
    if (auto response = at_once.extract(number)) turn.respond(number, std::move(response.mapped()));
  }
}

template <class AnyTurn>
void send_and_halt(const json& answer, AnyTurn& turn) {
  if (const Message message = encode_payload(member(answer, "broadcast"))) turn.broadcast(message);
  const auto is_port = [](const json& port, const json&) { return fits_32_bits(port); };
  for (const json& sent : pairs(answer, "send", "a list of [port, message]", is_port)) {
    turn.send(sent[0].get<Port>(), encode_payload(sent[1]));
  }
  const auto is_id = [](const json& id, const json&) { return id.is_number_unsigned(); };
  for (const json& sent : pairs(answer, "send_to", "a list of [id, message]", is_id)) {
    turn.send_to(sent[0].get<std::uint64_t>(), encode_payload(sent[1]));
  }
  invoke_and_respond(answer, turn);
  if (flag(answer, "halt")) turn.halt();
  if (const json& seconds = member(answer, "busy"); !seconds.is_null()) {
    if (!seconds.is_number()) refuse("busy", "a number of seconds", seconds);
    const std::chrono::duration<double> length(std::clamp(seconds.get<double>(), -1.0, 1e9));
    turn.busy(std::chrono::round<Duration>(length));
  }
}

}  // namespace

void refuse(const char* key, const char* expected, const json& given) {
  throw HostFailure(
      fmt::format("\"{}\" must be {}, not {}", key, expected, in_quotes(given.dump())));
}

const json& member(const json& answer, const char* key) {
  static const json absent;
  const auto found = answer.find(key);
  return found == answer.end() ? absent : *found;
}

bool flag(const json& answer, const char* key) {
  const json& value = member(answer, key);
  if (!value.is_null() && !value.is_boolean()) refuse(key, "true or false", value);
  return value.is_boolean() && value.get<bool>();
}

bool lists(const json& answer, const char* key, const char* word) {
  const json& list = member(answer, key);
  if (!list.is_null() && !list.is_array()) refuse(key, "a list", list);
  return std::count(list.begin(), list.end(), word) > 0;
}

Output output_of(const json& value) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return std::int64_t{value.get<bool>()};
  const bool too_large = value.is_number_unsigned() && value.get<std::int64_t>() < 0;
  if (value.is_number_integer() && !too_large) return value.get<std::int64_t>();
  return value.dump();
}

Output value_of(const json& value) {
  return value.is_boolean() ? Output(value.dump()) : output_of(value);
}

void act(const json& answer, Round& round) {
  send_and_halt(answer, round);
  const json& until = member(answer, "sleep");
  if (until.is_number_unsigned()) {
    round.sleep_until(std::min<std::uint64_t>(until.get<std::uint64_t>(), Round::no_round));
  } else if (until == true) {
    round.sleep();
  } else if (!until.is_null() && !until.is_boolean()) {
    refuse("sleep", "true or the number of a round", until);
  }
}

void act(const json& answer, Reaction& reaction) {
  send_and_halt(answer, reaction);
  const json& cancelled = member(answer, "cancel");
  if (!cancelled.is_null() && !cancelled.is_array())
    refuse("cancel", "a list of timers", cancelled);
  for (const json& timer : cancelled) reaction.cancel_timer(encode_payload(timer));
  const auto valid = [](const json& delay, const json&) { return delay.is_number(); };
  for (const json& timer : pairs(answer, "timers", "a list of [seconds, timer]", valid)) {
    // The clamp keeps the conversion defined, and set_timer still refuses both ends.
    const std::chrono::duration<double> delay(std::clamp(timer[0].get<double>(), -1.0, 1e9));
    reaction.set_timer(std::chrono::round<Duration>(delay), encode_payload(timer[1]));
  }
}

}  // namespace locus::answers
