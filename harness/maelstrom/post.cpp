#include "locus/harness/maelstrom/post.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {
namespace {

std::size_t weight_of(const Envelope& envelope) {
  constexpr std::size_t overhead = 200;
  return envelope.line.size() + overhead;
}

}  // namespace

Post::Post(const Plan& plan, Nodes& nodes, Record& record)
    : plan_(plan),
      nodes_(nodes),
      record_(record),
      routes_(plan),
      services_(plan.seed),
      first_service_(plan.node_count() + plan.all_clients()),
      bytes_under_way_(plan.node_count()) {
  Address next = 0;
  for (const std::string& name : plan.names) addresses_[name] = next++;
  for (std::uint32_t client = 0; client < plan.all_clients(); ++client) {
    addresses_[client_name(client)] = next++;
  }
  for (const char* name : Services::names) addresses_[name] = next++;
}

void Post::begin() {
  origin_ = std::chrono::steady_clock::now();
  has_begun_ = true;
}

void Post::withhold(Vertex node) {
  withheld_.try_emplace(node);
}

void Post::release(Vertex node) {
  const auto waiting = withheld_.extract(node);
  if (!waiting) return;
  for (Parcel& parcel : waiting.mapped()) under_way_.emplace(0, std::move(parcel));
}

void Post::ask(std::uint32_t client, const Body& request) {
  const Vertex node = plan_.node_of(client);
  Envelope envelope = make_envelope(client_name(client), plan_.names[node], request);
  ++record_.messages.clients;
  note(plan_.node_count() + client, node, envelope, {now()});
  hand_over(node, std::move(envelope));
}

std::vector<Post::Reply> Post::advance(Time until) {
  std::vector<Reply> replies;
  for (const Time moment = now(); !under_way_.empty() && under_way_.begin()->first <= moment;) {
    const auto due = under_way_.extract(under_way_.begin());
    arrive(due.key(), std::move(due.mapped()), replies);
  }
  if (!replies.empty()) return replies;
  if (!under_way_.empty()) until = std::min(until, under_way_.begin()->first);
  nodes_.exchange(until - now());
  for (Vertex v = 0; v < plan_.node_count(); ++v) {
    for (const Envelope& envelope : nodes_.take_said(v)) accept(v, envelope, replies);
  }
  return replies;
}

Post::Address Post::address_of(Vertex sender, const std::string& name,
                               const Envelope& envelope) const {
  if (const auto found = addresses_.find(name); found != addresses_.end()) return found->second;
  throw NodeFailure(
      plan_, sender,
      fmt::format("sent a message that names {}, which is no node, client or service: {}",
                  in_quotes(name), printable(shortened(envelope.line))));
}

Post::Reply Post::reply_to(Address client, Address from, Vertex node, const Envelope& envelope) {
  ++record_.messages.clients;
  note(from, client, envelope, {now()});
  if (plan_.logs.receipts) log_line("recv " + printable(envelope.line));
  return {client - plan_.node_count(), node, envelope.body()};
}

void Post::accept(Vertex sender, const Envelope& envelope, std::vector<Reply>& replies) {
  // A node may pass a client's request on under that client's name.
  address_of(sender, envelope.src, envelope);
  const Address to = address_of(sender, envelope.dest, envelope);
  if (is_client(to)) return replies.push_back(reply_to(to, sender, sender, envelope));
  if (to < first_service_) release(sender);
  ++record_.messages.servers;
  if (overflows(sender)) return;
  std::vector<Flight> flights(1);
  if (has_begun_ && to < first_service_) {
    flights = routes_.fly(sender, to, envelope.line.size(), now());
  } else if (has_begun_) {
    flights[0].arrival = now() + routes_.service_delay();
  }
  record_.messages.duplicated += flights.size() - 1;
  for (const Flight& flight : flights) {
    note(sender, to, envelope, flight, &flight != flights.data());
    if (flight.fate == TraceEvent::Fate::delivered) {
      const bool is_shaped = has_begun_ && to < first_service_;
      hold(flight.arrival, {sender, to, envelope, false, is_shaped && to != sender, is_shaped});
    } else {
      ++record_.messages.dropped;
    }
  }
}

void Post::note(Address from, Address to, const Envelope& envelope, Flight flight, bool is_copy) {
  if (plan_.logs.sends && !is_copy) log_line("send " + printable(envelope.line));
  if (!has_begun_ || !record_.wants_events()) return;
  TraceEvent& event = record_.events.emplace_back();
  event.kind = TraceEvent::Kind::packet;
  event.time = Duration(now());
  event.vertex = from;
  event.peer = to;
  event.label = "data";
  event.payload = shortened(envelope.body().dump());
  event.bits = event.payload_bits = static_cast<std::uint32_t>(8 * envelope.line.size());
  event.arrival = std::max(Duration(flight.arrival), event.time + std::chrono::microseconds(1));
  event.fate = flight.fate;
  event.duplicate = is_copy;
}

bool Post::overflows(Vertex owner) {
  if (bytes_under_way_[owner] <= most_waiting_bytes) return false;
  ++record_.messages.overflowed;
  return true;
}

void Post::hold(Time arrival, Parcel parcel) {
  bytes_under_way_[parcel.owner] += weight_of(parcel.envelope);
  under_way_.emplace(arrival, std::move(parcel));
}

void Post::arrive(Time time, Parcel parcel, std::vector<Reply>& replies) {
  std::optional<Time> next = time;
  if (std::exchange(parcel.needs_downlink, false))
    next = routes_.download(parcel.to, parcel.envelope.line.size(), time);
  // A node gets a message when its processing is over, so that the answers leave no sooner.
  if (next == time && std::exchange(parcel.needs_processor, false))
    next = routes_.process(parcel.to, time);
  if (next == time) return deliver(std::move(parcel), replies);
  if (next) {
    under_way_.emplace(*next, std::move(parcel));
    return;
  }
  bytes_under_way_[parcel.owner] -= weight_of(parcel.envelope);
  ++record_.messages.dropped;
}

void Post::deliver(Parcel parcel, std::vector<Reply>& replies) {
  if (!parcel.is_from_service && withheld_.contains(parcel.to)) {
    return withheld_[parcel.to].push_back(std::move(parcel));
  }
  bytes_under_way_[parcel.owner] -= weight_of(parcel.envelope);
  if (parcel.to < first_service_) return hand_over(parcel.to, std::move(parcel.envelope));
  // A short request may have a long reply.
  if (overflows(parcel.owner)) return;
  const Envelope& request = parcel.envelope;
  if (plan_.logs.receipts) log_line("recv " + printable(request.line));
  const Address asker = addresses_.at(request.src);
  if (asker >= first_service_) {
    throw NodeFailure(plan_, parcel.owner,
                      fmt::format("must use {} under the name of a node or a client, not {}",
                                  request.dest, request.src));
  }
  try {
    const Body body = services_.answer(parcel.to - first_service_, request.src, request.body());
    Envelope reply = make_envelope(request.dest, request.src, body);
    if (is_client(asker)) return replies.push_back(reply_to(asker, parcel.to, parcel.owner, reply));
    const Time arrival = has_begun_ ? now() + routes_.service_delay() : 0;
    ++record_.messages.servers;
    note(parcel.to, asker, reply, {arrival});
    hold(arrival, {parcel.owner, asker, std::move(reply), true});
  } catch (const CheckFailure& mistake) {
    throw NodeFailure(plan_, parcel.owner, mistake.what());
  }
}

void Post::hand_over(Vertex node, Envelope envelope) {
  NodeProcess* process = nodes_.process(node);
  if (process == nullptr) {
    ++record_.messages.dropped;
    return;
  }
  // Maelstrom numbers its messages so, and some programs insist on it.
  if (!envelope.has_id) envelope.line.insert(1, fmt::format(R"("id":{},)", handed_over_++));
  if (!process->offer(envelope.line)) {
    ++record_.messages.overflowed;
  } else if (plan_.logs.receipts) {
    log_line("recv " + printable(envelope.line));
  }
}

}  // namespace locus::maelstrom
