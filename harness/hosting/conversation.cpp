#include "locus/harness/hosting/conversation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/payload.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

namespace {

using nlohmann::json;

bool nests_within(const json& value, unsigned depth) {
  if (!value.is_structured()) return true;
  return depth > 0 && std::all_of(value.begin(), value.end(),
                                  [&](const json& item) { return nests_within(item, depth - 1); });
}

}  // namespace

json parse_answer(std::string_view line) {
  json answer = json::parse(line, nullptr, false);
  if (!answer.is_object()) {
    throw HostFailure(fmt::format(
        "the program wrote {}, which is not a JSON object; logs belong on standard error",
        in_quotes(line)));
  }
  if (!nests_within(answer, deepest_payload)) {
    throw HostFailure(fmt::format("the answer nests more than {} deep", deepest_payload));
  }
  if (const auto error = answer.find("error"); error != answer.end() && !error->is_null()) {
    using enum HostFailure::Kind;
    throw HostFailure(
        printable_lines(error->is_string() ? error->get<std::string>() : error->dump()),
        answer.contains("machine") ? machine : (answer.contains("option") ? misfit : mistake));
  }
  return answer;
}

std::string_view unless_error(std::string_view answer) {
  if (answer.starts_with('!')) parse_answer(answer.substr(1));
  return answer;
}

HostFailure silence_after(std::chrono::nanoseconds timeout) {
  return HostFailure(fmt::format("no answer within {} (--timeout)", format_duration(timeout)),
                     HostFailure::Kind::silence);
}

HostFailure with_traceback(const HostFailure& silence, const HostFailure& where) {
  const std::string_view text = where.what();
  const std::size_t start = text.find('\n');
  return start == std::string_view::npos
             ? silence
             : HostFailure(silence.what() + std::string(text.substr(start)));
}

Conversation::Conversation(const UserCode& code, const char* role) try
    : machine_alarm_(code.machine_alarm),
      is_python_(code.kind() == UserCode::Kind::python),
      roles_(code.roles),
      host_(code.hosting != nullptr ? code.hosting->start(code, role) : start_child(code, role)) {
} catch (const Refusal&) {
  code.machine_alarm.raise();
  throw;
}

Conversation::~Conversation() {
  if (is_idle()) host_->dismiss();
}

json Conversation::greet() {
  ask() += fmt::format("{{\"type\":\"hello\",\"version\":{}{}}}\n", exchange_version,
                       roles_.empty() ? "" : R"(,"roles":)" + json(roles_).dump());
  json hello = answer({"version", "style", "must_halt", "reusable", "describes", "handles",
                       "runtime", "needs", "lasting_roles"});
  if (!hello.contains("version")) throw HostFailure("the answer to hello lacks \"version\"");
  if (hello["version"] != exchange_version) {
    throw HostFailure(fmt::format("the program speaks version {} of the exchange, and Locus {}",
                                  printable(hello["version"].dump()), exchange_version));
  }
  return hello;
}

std::string& Conversation::ask() {
  ++open_requests_;
  return lines_;
}

template <class Read>
auto Conversation::alarmed(const Read& read) {
  try {
    return read();
  } catch (const HostFailure& failure) {
    using enum HostFailure::Kind;
    if (failure.kind == not_started || failure.kind == machine) machine_alarm_.raise();
    throw;
  }
}

marshal::Writer& Conversation::compose() {
  request_.clear();
  return request_;
}

std::string_view Conversation::pass_on(std::string_view request) {
  ++open_requests_;
  const std::string_view answer = alarmed([&] { return host_->exchange(request); });
  --open_requests_;
  return answer;
}

std::string_view Conversation::carry_out(const RunFollower& follower) {
  ++open_requests_;
  // Its failures raise no alarm, since the run is then repeated.
  const std::string_view answer = host_->carry_out(request_.written(), follower);
  --open_requests_;
  return answer;
}

json Conversation::exchange_for_json() {
  return parse_answer(exchange());
}

json Conversation::read_answer() {
  if (!is_python_) {
    return alarmed([&] { return parse_answer(host_->exchange(std::exchange(lines_, {}))); });
  }
  const std::size_t end = lines_.find('\n', next_line_);
  compose().string(std::string_view(lines_).substr(next_line_, end - next_line_));
  next_line_ = end + 1;
  if (next_line_ == lines_.size()) lines_.erase(0, std::exchange(next_line_, 0));
  return exchange_for_json();
}

json Conversation::answer(std::initializer_list<std::string_view> keys) {
  json answer = read_answer();
  for (auto member = answer.begin(); member != answer.end(); ++member) {
    if (member.key() == "error" || std::ranges::count(keys, member.key()) > 0) continue;
    throw HostFailure(fmt::format("the answer has the unknown key {}{}", in_quotes(member.key()),
                                  suggestion(member.key(), {keys.begin(), keys.end()})));
  }
  if (open_requests_ == 1 && host_->has_unread_text()) {
    throw HostFailure("the program wrote more than one line in answer to one request");
  }
  --open_requests_;
  return answer;
}

}  // namespace locus
