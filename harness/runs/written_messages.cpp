#include "locus/harness/runs/written_messages.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/payload.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

Message written_bits(const nlohmann::json& value, const std::string& text) {
  Message message;
  if (value.is_number_unsigned()) {
    const auto number = value.get<std::uint64_t>();
    return message.put(number, static_cast<unsigned>(std::bit_width(number | 1U)));
  }
  if (value.is_boolean()) return message.put_flag(value.get<bool>());
  if (!value.is_string() || value.get<std::string>().find_first_not_of("01") != std::string::npos) {
    throw InputError(
        R"({} is no message for a C++ protocol: give a whole number, or bits as "0110")",
        in_quotes(text));
  }
  message = Message::signal();
  for (const char bit : value.get<std::string>()) message.put_flag(bit == '1');
  return message;
}

}  // namespace

Message written_message(const Task& task, const std::string& json_text) {
  const auto limit_depth = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
    if (static_cast<unsigned>(depth) >= deepest_payload) throw InputError("it nests too deeply");
    return true;
  };
  const nlohmann::json value = nlohmann::json::parse(json_text, limit_depth, false);
  if (value.is_discarded()) {
    throw InputError(R"({} is not JSON; a string needs quotes of its own, as in '"yes"')",
                     in_quotes(json_text));
  }
  if (value.is_null()) return {};
  const bool speaks_json = task.code && task.code->is_hosted();
  return speaks_json ? encode_payload(value) : written_bits(value, json_text);
}

}  // namespace locus
