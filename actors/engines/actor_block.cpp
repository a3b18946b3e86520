#include "locus/actors/engines/actor_block.hpp"

#include <caf/actor_config.hpp>
#include <caf/actor_storage.hpp>
#include <caf/actor_system.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/execution_unit.hpp>
#include <caf/mailbox_element.hpp>
#include <deque>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "locus/models/base/large_vector.hpp"

namespace locus {
namespace {

/// An event in a mailbox. It is used again in each wave, since allocating one would take as long
/// as handling it. CAF only queues it, and sees no content.
struct Envelope final : caf::mailbox_element {
  void request_deletion(bool /*decremented*/) const noexcept override {}
  caf::type_erased_tuple& content() override { return nothing; }
  const caf::type_erased_tuple& content() const override { return nothing; }
  caf::message move_content_to_message() override { return {}; }
  caf::message copy_content_to_message() const override { return {}; }

  static inline caf::empty_type_erased_tuple nothing;
  Event event;
};

/// It has one kind of message, and no timeouts, requests or streams. So it reads its mailbox
/// itself: CAF's own loop would match patterns and read the clock for each message.
class VertexActor final : public caf::event_based_actor {
 public:
  using caf::event_based_actor::event_based_actor;

  void read_mail(const ActorBlock::Handler& handler) {
    const auto open = [&](caf::mailbox_element& element) {
      Event& event = static_cast<Envelope&>(element).event;
      handler(event);
      event.packet.payload = Message();
      return caf::intrusive::task_result::resume;
    };
    do {
      mailbox().fetch_more();
      std::get<normal_queue_index>(mailbox().queue().queues())
          .new_round(std::numeric_limits<std::uint32_t>::max(), open);
    } while (!mailbox().try_block());
  }

  /// CAF would also have its clock's thread look for timeouts to cancel, actor by actor.
  bool cleanup(caf::error&& reason, caf::execution_unit* unit) override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    return caf::monitorable_actor::cleanup(std::move(reason), unit);
  }
};

/// An actor behind its control block, as `spawn` makes it. These lie side by side on huge pages, or
/// most of a message's time would go into translating their addresses.
class ActorSlot {
 public:
  ActorSlot(caf::actor_system& system, caf::actor_config& config)
      : storage_(system.next_actor_id(), system.node(), &system, config) {
    actor().launch(config.host, /*lazy=*/true, /*hide=*/true);
  }
  ActorSlot(const ActorSlot&) = delete;
  ActorSlot& operator=(const ActorSlot&) = delete;
  ~ActorSlot() {
    // With a weak reference left, CAF destroys the actor but does not free its memory.
    caf::intrusive_ptr_add_weak_ref(&storage_.ctrl);
    caf::intrusive_ptr_release(&storage_.ctrl);
  }

  VertexActor& actor() { return storage_.data; }
  [[gnu::always_inline]] void prefetch() {
    __builtin_prefetch(&storage_.ctrl);
    __builtin_prefetch(&actor());
    prefetch_items(&actor().mailbox(), 1);
  }

 private:
  caf::actor_storage<VertexActor> storage_;
};

}  // namespace

/// CAF hands an actor that a message wakes to the execution unit of the sender, which is this.
class ActorBlock::Members final : public caf::execution_unit {
 public:
  Members(caf::actor_system& system, Vertex first, Vertex last)
      : caf::execution_unit(&system), first_(first), slots_(last - first) {
    for (std::optional<ActorSlot>& slot : slots_) {
      caf::actor_config config(this);
      slot.emplace(system, config);
    }
  }

  void exec_later(caf::resumable* job) override {
    // CAF has counted a reference for the job, but the block outlives it anyway.
    auto* actor = static_cast<VertexActor*>(job);
    caf::intrusive_ptr_release(actor->ctrl());
    woken.push_back(actor);
  }

  ActorSlot& slot_of(const Event& event) { return *slots_[event.vertex - first_]; }

  /// Before the actors, whose mailboxes may hold some to the end.
  std::deque<Envelope> envelopes;
  std::size_t envelopes_used = 0;
  std::vector<VertexActor*> woken;

 private:
  Vertex first_;
  LargeVector<std::optional<ActorSlot>> slots_;
};

ActorBlock::ActorBlock(caf::actor_system& system, Vertex first, Vertex last)
    : members_(std::make_unique<Members>(system, first, last)) {}

ActorBlock::~ActorBlock() = default;

void ActorBlock::begin_wave() {
  members_->woken.clear();
  members_->envelopes_used = 0;
}

void ActorBlock::deliver(std::span<Event> events) {
  constexpr std::size_t lookahead = 8;
  Members& block = *members_;
  const std::size_t used =
      std::exchange(block.envelopes_used, block.envelopes_used + events.size());
  while (block.envelopes.size() < block.envelopes_used) block.envelopes.emplace_back();
  auto envelope = block.envelopes.begin() + static_cast<std::ptrdiff_t>(used);
  for (std::size_t i = 0; i < events.size(); ++i, ++envelope) {
    if (i + lookahead < events.size()) block.slot_of(events[i + lookahead]).prefetch();
    relocate(events[i], envelope->event);
    block.slot_of(events[i]).actor().enqueue(caf::mailbox_element_ptr(&*envelope), &block);
  }
}

std::uint32_t ActorBlock::woken_count() const {
  return static_cast<std::uint32_t>(members_->woken.size());
}

void ActorBlock::resume(std::uint32_t place, const Handler& handler) {
  const std::vector<VertexActor*>& woken = members_->woken;
  if (place + 2 < woken.size()) prefetch_items(&woken[place + 2]->mailbox(), 1);
  woken[place]->read_mail(handler);
}

}  // namespace locus
