#include "locus/harness/maelstrom/clients.hpp"

#include <array>

#include "locus/harness/maelstrom/lives.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {
namespace {

/// As in `cas {"from":1,"key":0,"to":2}`.
std::string in_words(Body body) {
  const std::string type = body["type"].is_string() ? body["type"].get<std::string>() : "";
  for (const char* key : {"type", "msg_id", "in_reply_to"}) body.erase(key);
  return shortened(body.empty() ? type : type + ' ' + body.dump());
}

}  // namespace

const char* name_of(histories::Outcome outcome) {
  constexpr std::array names{"ok", "failed", "unknown"};
  return names.at(static_cast<std::size_t>(outcome));
}

Clients::Clients(const Plan& plan, Workload& workload, Post& post, Store& store, Record& record)
    : plan_(plan),
      workload_(workload),
      post_(post),
      store_(store),
      record_(record),
      open_(plan.all_clients()),
      last_message_id_(plan.all_clients(), first_operation_id - 1) {}

std::optional<std::uint32_t> Clients::free_from(std::uint32_t client) const {
  for (std::uint32_t step = 0; step < plan_.clients; ++step) {
    if (const std::uint32_t next = (client + step) % plan_.clients; !is_busy(next)) return next;
  }
  return std::nullopt;
}

std::size_t Clients::invoke(std::uint32_t client, Body request, bool is_open) {
  const std::size_t id = record_.operations.size();
  const Time now = post_.now();
  record_.operations.push_back({.call = {id, now, now, histories::Outcome::unknown},
                                .client = client,
                                .type = request["type"].get<std::string>(),
                                .request = in_words(request),
                                .was_sent = is_open});
  request["msg_id"] = ++last_message_id_[client];
  if (is_open) post_.ask(client, request);
  open_[client] = Open{id, now + plan_.timeout.count(), std::move(request)};
  deadlines_.emplace(open_[client]->deadline, client);
  if (!is_open) finish(client, histories::Outcome::failed, {}, "the node is down");
  return id;
}

void Clients::take(const Post::Reply& reply) {
  const auto shown = [&] { return printable(shortened(reply.body.dump())); };
  const auto id = whole_number(member(reply.body, "in_reply_to"));
  if ((!id || *id < 1 || *id > last_message_id_[reply.client]) &&
      !std::exchange(has_seen_stray_, true)) {
    record_.notes.push_back(
        fmt::format("{} sent a client a message whose in_reply_to is no request's msg_id: {}",
                    plan_.names[reply.node], shown()));
  }
  // It may also be late, or a repetition.
  if (!is_busy(reply.client) || id != last_message_id_[reply.client]) return;

  const Operation& operation = record_.operations[open_[reply.client]->id];
  try {
    if (member(reply.body, "type") == "error") {
      // Maelstrom's library for Go leaves out the code 0, a timeout.
      const bool has_failed = is_definite(whole_number(member(reply.body, "code")).value_or(0));
      finish(reply.client, has_failed ? histories::Outcome::failed : histories::Outcome::unknown,
             reply.body);
    } else if (member(reply.body, "type") == operation.type + "_ok") {
      finish(reply.client, histories::Outcome::ok, reply.body);
      reject_strange_members(plan_.workload.name, reply.body);
    } else {
      throw CheckFailure("its type must be {}_ok or error", operation.type);
    }
  } catch (const CheckFailure& flaw) {
    throw NodeFailure(
        plan_, reply.node,
        fmt::format("answered {} with {}, but {}", operation.request, shown(), flaw.what()));
  }
}

void Clients::time_out() {
  while (next_deadline() <= post_.now()) {
    finish(deadlines_.begin()->second, histories::Outcome::unknown, {},
           "no reply within " + format_duration(plan_.timeout));
  }
}

void Clients::finish(std::uint32_t client, histories::Outcome outcome, const Body& reply,
                     std::string_view otherwise) {
  const Open open = *std::exchange(open_[client], std::nullopt);
  deadlines_.erase({open.deadline, client});
  Operation& operation = record_.operations[open.id];
  operation.call.end = post_.now();
  operation.call.outcome = outcome;
  operation.reply = reply.is_null() ? std::string(otherwise) : in_words(reply);
  const Exchange exchange{operation.call, client, client >= plan_.clients, open.request, reply};
  operation.is_answered = exchange.is_ok() || exchange.has_code(key_does_not_exist) ||
                          exchange.has_code(precondition_failed);
  store_.add_to_history({{"operation", open.id},
                         {"client", client_name(client)},
                         {"node", plan_.names[plan_.node_of(client)]},
                         {"start_ns", operation.call.start},
                         {"end_ns", operation.call.end},
                         {"outcome", name_of(outcome)},
                         {"request", open.request},
                         {"reply", reply}});
  if (record_.wants_events()) {
    TraceEvent& step = record_.events.emplace_back();
    step.time = Duration(operation.call.end);
    step.vertex = plan_.node_count() + client;
    step.round = static_cast<std::uint32_t>(open.id);
    constexpr std::array signs{R"("ok")", R"("fail")", R"("?")"};
    step.value = std::string(signs.at(static_cast<std::size_t>(outcome)));
    step.state = operation.request + " → " + operation.reply;
  }
  workload_.record(exchange);
}

}  // namespace locus::maelstrom
