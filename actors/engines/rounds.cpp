#include "locus/actors/engines/rounds.hpp"

#include <algorithm>
#include <numeric>

#include "locus/models/base/parallel.hpp"

namespace locus {

Rounds::Rounds(const RunInput& input, const std::vector<Vertex>& bounds, const Monitor& monitor)
    : input_(input),
      graph_(input.graph()),
      monitor_(monitor),
      range_(graph_, bounds.front(), bounds.back()),
      programs_(input, range_, monitor),
      stepper_(input, range_, programs_),
      lists_places_(programs_.schedule().has_changes() &&
                    graph_.arc_count() / least_listed_degree >= graph_.vertex_count()),
      // Packed messages would have to be unpacked place by place.
      inboxes_(std::in_place, graph_, range_,
               lists_places_ ? std::nullopt : programs_.honest().message_width()),
      states_(range_.size()),
      last_rounds_(range_.size(), Round::no_round) {
  if (input.problem.reach_all) letters_.emplace(graph_.vertex_count());
  if (lists_places_) stepper_.list_places();
  parts_.reserve(bounds.size() - 1);
  for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
    Part& part = parts_.emplace_back(VertexRange(graph_, bounds[i], bounds[i + 1]));
    part.awake.resize(part.range.size());
    std::iota(part.awake.begin(), part.awake.end(), bounds[i]);
    part.extras.resize(letters_ ? batch_vertices : 0);
    const Arc room = std::min(part.range.arc_count, std::max(batch_arcs, graph_.max_degree()));
    part.context.inbox.resize(room);
    part.context.outbox.resize(room);
  }
}

std::optional<RunFailure> Rounds::take(std::uint32_t round) {
  round_ = round;
  wake_sleepers();
  std::size_t awake = 0;
  for (const Part& part : parts_) awake += part.awake.size();
  all_listen_ = awake == graph_.vertex_count();
  each_part(awake, [&](Part& part) { step(part); });

  bool some_retire = false;
  leaving_.clear();
  if (letters_) letters_->discard();
  for (Part& part : parts_) {
    if (part.failure) return part.failure;
    some_retire |= part.has_halts || !part.dozing.empty();
    roused_.insert(roused_.end(), part.roused.begin(), part.roused.end());
    part.roused.clear();
    std::ranges::move(part.leaving, std::back_inserter(leaving_));
    part.leaving.clear();
    if (letters_) letters_->add(part.letters);
    for (const Arc arc : part.delivered) list_place(graph_.head(arc), graph_.reverse(arc));
    part.delivered.clear();
  }
  if (letters_) letters_->sort();
  if (some_retire) each_part(awake / 8, [&](Part& part) { retire(part); });
  if (round >= input_.options.max_rounds) stop_at_limit();
  return std::nullopt;
}

std::uint32_t Rounds::next_round() const {
  std::uint32_t next = roused_.empty() ? input_.options.max_rounds : round_ + 1;
  for (const Part& part : parts_) {
    next = std::min(next, part.awake.empty() ? part.alarms.earliest() : round_ + 1);
  }
  return next;
}

void Rounds::receive(Arc arc, Message& message) {
  const Vertex v = graph_.tail(arc);
  if (!message || state(v) == State::halted) return;
  if (state(v) == State::asleep) roused_.push_back(v);
  inboxes_->put(arc, round_, message);
  if (lists_places_) list_place(v, arc);
}

void Rounds::list_place(Vertex v, Arc arc) {
  stepper_.used_places(v)->inbox.push_back(arc - graph_.first_arc(v));
}

Vertex Rounds::unfinished() const {
  Vertex left = range_.size() - at_limit_;
  for (const Part& part : parts_) left -= part.context.finished;
  return left;
}

bool Rounds::was_busy() const {
  return std::ranges::any_of(parts_, [](const Part& part) { return part.context.marks.busy != 0; });
}

RunCost Rounds::cost() const {
  RunCost total{.rounds = round_};
  for (const Part& part : parts_) total += part.context.cost();
  return total;
}

std::uint64_t Rounds::undeliverable() const {
  std::uint64_t total = 0;
  for (const Part& part : parts_) total += part.undeliverable + part.context.omitted;
  return total;
}

void Rounds::collect(std::vector<Output>& outputs) {
  // The outputs are about to need memory.
  inboxes_.reset();
  programs_.collect(outputs);
}

void Rounds::each_part(std::size_t work, const std::function<void(Part&)>& action) {
  // Starting threads for a few vertices would take longer than their steps do.
  const std::size_t degree = range_.arc_count / std::max<Vertex>(1, range_.size());
  if (parts_.size() > 1 && work * (1 + degree / 5) >= input_.options.min_vertices_per_thread) {
    return parallel_for(parts_.size(), input_.options.threads,
                        [&](std::size_t i) { action(parts_[i]); });
  }
  for (Part& part : parts_) action(part);
}

void Rounds::wake_sleepers() {
  for (Part& part : parts_) part.alarms.ring(round_, roused_);
  std::erase_if(roused_, [&](Vertex v) {
    if (state(v) != State::asleep) return true;
    state(v) = State::awake;
    return false;
  });
  if (roused_.empty()) return;
  std::ranges::sort(roused_);
  auto first = roused_.begin();
  for (Part& part : parts_) {
    const auto last = std::lower_bound(first, roused_.end(), part.range.last);
    std::ranges::inplace_merge(part.awake, part.awake.insert(part.awake.end(), first, last));
    first = last;
  }
  roused_.clear();
}

void Rounds::step(Part& part) {
  try {
    for (std::size_t next = 0; next < part.awake.size(); next += part.rounds.size()) {
      input_.check_time(monitor_);
      gather_batch(part, next);
      stepper_.step(part.context, part.rounds);
      if (lists_places_) {
        deliver_batch<false, true>(part);
      } else {
        all_listen_ ? deliver_batch<true, false>(part) : deliver_batch<false, false>(part);
      }
    }
  } catch (const ProtocolFailure& failure) {
    part.failure = input_.explain(failure, round_);
  } catch (const RunFailure& failure) {
    part.failure = failure;
  }
}

void Rounds::gather_batch(Part& part, std::size_t next) {
  Context& context = part.context;
  Inboxes& inboxes = *inboxes_;
  part.rounds.clear();
  const std::size_t end = std::min(part.awake.size(), next + batch_vertices);
  const std::size_t room = context.outbox.size();
  for (std::size_t used = 0; next < end; ++next) {
    const Vertex v = part.awake[next];
    if (used + graph_.degree(v) > room) break;
    const auto inbox = inboxes.open(v, round_ + 1, context.inbox.data() + used);
    part.rounds.emplace_back(input_.stream(v), round_, inbox, context.outbox.data() + used,
                             context.marks);
    used += inbox.size();
  }
  for (std::size_t i = 0; letters_ && i < part.rounds.size(); ++i) {
    part.extras[i] = {.reach = &programs_.setup(),
                      .received = letters_->of(part.rounds[i].index())};
    part.rounds[i].attach(part.extras[i]);
  }
}

template <bool all_listen>
[[gnu::always_inline]] inline bool Rounds::admit(Part& part, Vertex sender, Arc arc,
                                                 Message& message) {
  if (!message) return false;
  input_.check_size(sender, message);
  part.context.traffic.count_protocol_message(message.bits());
  if constexpr (!all_listen) {
    const Vertex receiver = graph_.head(arc);
    if (!range_.contains(receiver)) {
      part.leaving.emplace_back(arc, std::move(message));
      return false;
    }
    if (state(receiver) == State::halted) {
      ++part.undeliverable;
      message = Message();
      return false;
    }
    if (state(receiver) == State::asleep) part.roused.push_back(receiver);
  }
  return true;
}

void Rounds::deliver_listed(Part& part, const Round& round) {
  const Vertex v = round.index();
  const Arc first = graph_.first_arc(v);
  RoundStepper::UsedPlaces& used = *stepper_.used_places(v);
  for (const Port place : used.inbox) {
    Message none;
    inboxes_->put(first + place, round_ + 1, none);
  }
  for (const Port place : used.outbox) {
    Message& message = round.outbox()[place];
    if (!admit<false>(part, v, first + place, message)) continue;
    inboxes_->put(graph_.reverse(first + place), round_, message);
    part.delivered.push_back(first + place);
  }
  used.inbox.clear();
  used.outbox.clear();
}

template <bool all_listen, bool lists_places>
void Rounds::deliver_batch(Part& part) {
  Inboxes& inboxes = *inboxes_;
  const std::uint32_t now = round_;
  for (const Round& round : part.rounds) {
    const Vertex v = round.index();
    if constexpr (lists_places) {
      deliver_listed(part, round);
    } else {
      inboxes.clear(v, now + 1);
      Arc arc = graph_.first_arc(v);
      for (Message& message : round.outbox()) {
        if (admit<all_listen>(part, v, arc, message))
          inboxes.put(graph_.reverse(arc), now, message);
        ++arc;
      }
    }
    if (round.extras() != nullptr) post_letters(round, part);
    if (round.halted()) {
      last_rounds_[v - range_.first] = now;
      part.has_halts = true;
      if (!programs_.is_hostile(v)) ++part.context.finished;
    } else if (round.wake_round() > now + 1) {
      part.dozing.emplace_back(v, round.wake_round());
    }
  }
}

void Rounds::post_letters(const Round& round, Part& part) {
  const Vertex sender = round.index();
  if (round.extras()->sent.empty()) return;
  const std::uint64_t id = programs_.setup().id_of(sender);
  for (Addressed& letter : round.extras()->sent) {
    input_.check_size(sender, letter.message);
    part.context.traffic.count_protocol_message(letter.message.bits());
    part.letters.emplace_back(letter.vertex, Addressed{id, std::move(letter.message), sender});
  }
}

void Rounds::retire(Part& part) {
  auto dozing = part.dozing.begin();
  std::size_t kept = 0;
  for (const Vertex v : part.awake) {
    if (last_rounds_[v - range_.first] == round_) state(v) = State::halted;
    if (dozing != part.dozing.end() && dozing->first == v) {
      // Those who wrote to it in this round took it to be awake.
      if (!inboxes_->has_mail(v, round_)) {
        state(v) = State::asleep;
        part.alarms.set(v, dozing->second);
      }
      ++dozing;
    }
    if (state(v) == State::awake) part.awake[kept++] = v;
  }
  part.awake.resize(kept);
  part.dozing.clear();
  part.has_halts = false;
}

void Rounds::stop_at_limit() {
  at_limit_ += unfinished();
  for (std::uint32_t& last : last_rounds_) last = std::min(last, round_);
  std::ranges::fill(states_, State::halted);
  for (Part& part : parts_) part.awake.clear();
}

}  // namespace locus
