#include "locus/harness/checking/story/recorded_run.hpp"

#include <algorithm>

namespace locus {
namespace {

struct LogIsFull {};

}  // namespace

RecordedRun::RecordedRun(const Scenario& request, const Protocol& protocol, std::size_t most_steps,
                         const Monitor& monitor)
    : request_(request),
      protocol_(protocol),
      log_{most_steps},
      steps_of_(request.graph->vertex_count()) {
  try {
    result_ = simulate(request, protocol, monitor, this, &log_);
  } catch (const LogIsFull&) {
    result_.reset();
  }
  const bool ends_at_round = in_rounds() && result_ && result_->status == RunStatus::violated;
  for (std::size_t place = 0; place < log_.turns.size(); ++place) {
    if (ends_at_round && step(place).number > result_->end) continue;
    steps_of_[step(place).vertex].push_back(place);
  }
}

void RecordedRun::record(const TraceEvent& event) {
  using enum TraceEvent::Kind;
  if (event.kind == packet) note_packet(event);
  if (event.kind == omit) losses_.push_back(event);
  if (event.kind == overflow && request_.execution.network.links == LinkMode::raw) {
    TraceEvent lost = event;
    std::swap(lost.vertex, lost.peer);
    lost.fate = TraceEvent::Fate::lost;
    note_packet(lost);
  }
  if (event.kind != TraceEvent::Kind::step) return;
  traced_.emplace(std::pair(event.vertex, in_rounds() ? event.round : event.turn), event);
  // The link layer numbers anew when a link comes back, and lets no copy through.
  if (event.cause && !event.cause->ticket.is_sequenced &&
      (event.cause->kind == Stimulus::Kind::message ||
       event.cause->kind == Stimulus::Kind::receive) &&
      !arrived_.emplace(event.vertex, event.cause->ticket).second) {
    second_copies_.emplace(event.vertex, event.turn);
  }
  if (log_.is_full() && traced_.size() >= log_.turns.size()) throw LogIsFull();
}

void RecordedRun::note_packet(const TraceEvent& packet) {
  const bool arrives = packet.fate == TraceEvent::Fate::delivered;
  if (packet.retransmission || packet.duplicate) {
    const auto is_same = [&](const TraceEvent& lost) {
      return lost.vertex == packet.vertex && lost.peer == packet.peer &&
             lost.round == packet.round && lost.payload == packet.payload;
    };
    if (arrives) std::erase_if(losses_, is_same);
    return;
  }
  constexpr std::size_t most_losses = 1000;
  // On raw links a synchronizer waits for ever for an empty frame too.
  const bool matters = !packet.payload.empty() || request_.execution.network.links == LinkMode::raw;
  if (!arrives && matters && losses_.size() < most_losses) losses_.push_back(packet);
}

std::optional<std::size_t> RecordedRun::step_before(std::size_t place) const {
  const std::vector<std::size_t>& own = steps_of(step(place).vertex);
  const auto found = std::ranges::lower_bound(own, place);
  return found == own.begin() ? std::nullopt : std::optional(found[-1]);
}

const TraceEvent* RecordedRun::traced(std::size_t place) const {
  const auto found = traced_.find({step(place).vertex, step(place).number});
  return found == traced_.end() ? nullptr : &found->second;
}

bool RecordedRun::is_second_copy(std::size_t place) const {
  const LoggedTurn& taker = step(place);
  if (in_rounds() || taker.received.empty() || request_.execution.network.links != LinkMode::raw)
    return false;
  if (traced(place) != nullptr) return second_copies_.contains({taker.vertex, taker.number});
  // A step that broke left no ticket. It has a copy if it gets more of these than were sent.
  const PeerMessage& message = taker.received[0];
  const auto count = [&](const std::vector<PeerMessage>& all, Vertex peer) {
    return std::ranges::count_if(all, [&](const PeerMessage& it) {
      return it.peer == peer && it.message == message.message;
    });
  };
  std::ptrdiff_t sent = 0;
  std::ptrdiff_t received = 0;
  for (const std::size_t it : steps_of(message.peer))
    sent += count(step(it).effects.sent, taker.vertex);
  for (const std::size_t it : steps_of(taker.vertex))
    received += count(step(it).received, message.peer);
  return sent > 0 && received > sent;
}

std::optional<std::size_t> RecordedRun::source(std::size_t place,
                                               const PeerMessage& received) const {
  const LoggedTurn& taker = step(place);
  std::optional<std::uint32_t> number;
  if (in_rounds() && request_.execution.network.synchronizer != SynchronizerKind::none) {
    number = taker.number - 1;
  } else if (const TraceEvent* event = traced(place); event != nullptr && event->cause) {
    number = event->cause->turn;
  }
  const auto is_it = [&](const PeerMessage& sent) {
    return sent.peer == taker.vertex && sent.message == received.message;
  };
  const std::vector<std::size_t>& theirs = steps_of(received.peer);
  for (auto next = std::ranges::lower_bound(theirs, place); next != theirs.begin();) {
    const LoggedTurn& sender = step(*--next);
    if (sender.number < number.value_or(0)) break;
    if (sender.number > number.value_or(sender.number)) continue;
    if (std::ranges::any_of(sender.effects.sent, is_it)) return *next;
  }
  return std::nullopt;
}

}  // namespace locus
