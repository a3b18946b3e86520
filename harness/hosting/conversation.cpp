#include "locus/harness/hosting/conversation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/payload.hpp"
#include "locus/harness/output/lines.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

namespace embedded {
std::string_view python_boot();
std::string_view python_package();
}  // namespace embedded

namespace {

using nlohmann::json;

std::vector<std::string> command_for(const UserCode& code, const char* role) {
  if (code.kind() == UserCode::Kind::exec) {
    const std::string command = code.name.substr(code.name.find(':') + 1);
    if (trim(command).empty()) throw InputError("--protocol: a command must follow exec:");
    return {"/bin/sh", "-c", command};
  }
  const char* chosen = std::getenv("LOCUS_PYTHON");
  return {chosen != nullptr && *chosen != '\0' ? chosen : "python3", "-c",
          std::string(embedded::python_boot()), role,
          code.module.empty() ? code.name : '<' + code.module + '>'};
}

bool nests_within(const json& value, unsigned depth) {
  if (!value.is_structured()) return true;
  return depth > 0 && std::all_of(value.begin(), value.end(),
                                  [&](const json& item) { return nests_within(item, depth - 1); });
}

json parse_answer(std::string_view line) {
  json answer = json::parse(line, nullptr, false);
  if (!answer.is_object()) {
    throw ChildFailure(fmt::format(
        "the program wrote {}, which is not a JSON object; logs belong on standard error",
        in_quotes(line)));
  }
  if (!nests_within(answer, deepest_payload)) {
    throw ChildFailure(fmt::format("the answer nests more than {} deep", deepest_payload));
  }
  if (const auto error = answer.find("error"); error != answer.end() && !error->is_null()) {
    throw ChildFailure(
        printable_lines(error->is_string() ? error->get<std::string>() : error->dump()),
        answer.contains("machine") ? ChildFailure::Kind::machine : ChildFailure::Kind::mistake);
  }
  return answer;
}

std::unique_ptr<Mailbox> mailbox_for(const UserCode& code, std::string_view role,
                                     Mailbox::Bell bell) {
  if (code.kind() != UserCode::Kind::python) return nullptr;
  // A checker is often not asked for long, and its yielding would be in the protocol's way.
  return std::make_unique<Mailbox>(role == "protocol" ? 128 : 8, std::move(bell));
}

Child::Launch launch_of(const UserCode& code, const char* role, const Mailbox* mailbox) {
  // Python would otherwise order a set differently in every process: one of strings by their
  // salted hashes, and before 3.12 one that holds None by its address.
  Child::Launch launch{command_for(code, role), {"PYTHONHASHSEED=0"}, code.quiet};
  if (mailbox != nullptr) {
    launch.fixed_addresses = true;
    launch.shared = mailbox->descriptor();
    launch.progress = &mailbox->speaker();
  }
  return launch;
}

}  // namespace

Conversation::Conversation(const UserCode& code, const char* role) try
    : machine_alarm_(code.machine_alarm),
      mailbox_(mailbox_for(code, role, {[this] { ring_python(); }, [this] { await_python(); }})),
      child_(launch_of(code, role, mailbox_.get()), code.timeout, *code.monitor) {
  if (mailbox_) (child_.outgoing() += embedded::python_package()) += '\n';
} catch (const Refusal&) {
  code.machine_alarm.raise();
  throw;
}

Conversation::~Conversation() {
  if (is_idle()) child_.dismiss();
}

json Conversation::greet() {
  ask() += fmt::format("{{\"type\":\"hello\",\"version\":{}}}\n", exchange_version);
  json hello =
      answer({"version", "style", "must_halt", "reusable", "describes", "handles", "runtime"});
  if (!hello.contains("version")) throw ChildFailure("the answer to hello lacks \"version\"");
  if (hello["version"] != exchange_version) {
    throw ChildFailure(fmt::format("the program speaks version {} of the exchange, and Locus {}",
                                   printable(hello["version"].dump()), exchange_version));
  }
  return hello;
}

std::string& Conversation::ask() {
  ++open_requests_;
  return mailbox_ ? lines_ : child_.outgoing();
}

template <class Read>
auto Conversation::alarmed(const Read& read) {
  try {
    return read();
  } catch (const ChildFailure& failure) {
    using enum ChildFailure::Kind;
    if (failure.kind == not_started || failure.kind == machine) machine_alarm_.raise();
    throw;
  }
}

marshal::Writer& Conversation::compose() {
  request_.clear();
  return request_;
}

std::string_view Conversation::exchange() {
  ++open_requests_;
  const std::string_view answer = alarmed([&] { return mailbox_->exchange(request_.written()); });
  --open_requests_;
  return answer;
}

json Conversation::exchange_for_json() {
  return parse_answer(exchange());
}

void Conversation::ring_python() {
  child_.outgoing() += '\n';
  child_.write_some();
}

void Conversation::await_python() {
  const std::string_view line = read_line();
  if (line.empty()) return;
  parse_answer(line);
  throw ChildFailure(fmt::format("Python wrote {} unasked", in_quotes(line)));
}

std::string_view Conversation::read_line() {
  try {
    return child_.read_line();
  } catch (const ChildFailure& silence) {
    if (silence.kind != ChildFailure::Kind::silence) throw;
    if (!mailbox_) {
      throw ChildFailure(fmt::format("{}; does the program flush each line?", silence.what()));
    }
    // Python answers an interrupt with a traceback, which shows where it is stuck.
    child_.interrupt();
    try {
      std::string_view line;
      while (line.empty()) line = child_.read_line();
      parse_answer(line);
    } catch (const ChildFailure& where) {
      const std::string_view text = where.what();
      if (const std::size_t start = text.find('\n'); start != std::string_view::npos) {
        throw ChildFailure(silence.what() + std::string(text.substr(start)));
      }
    }
    throw;
  }
}

json Conversation::read_answer() {
  if (!mailbox_) return alarmed([&] { return parse_answer(read_line()); });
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
    throw ChildFailure(fmt::format("the answer has the unknown key {}{}", in_quotes(member.key()),
                                   suggestion(member.key(), {keys.begin(), keys.end()})));
  }
  if (!mailbox_ && open_requests_ == 1 && child_.has_unread_text()) {
    throw ChildFailure("the program wrote more than one line in answer to one request");
  }
  --open_requests_;
  return answer;
}

}  // namespace locus
