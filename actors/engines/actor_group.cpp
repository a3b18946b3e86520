#include "locus/actors/engines/actor_group.hpp"

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/event_based_actor.hpp>
#include <mutex>

#include "locus/models/base/parallel.hpp"

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(locus::Event)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(locus::ShardOrder)

namespace locus {
namespace {

// ThreadSanitizer cannot see the synchronisation inside CAF's library, and is told of it.
#ifdef __SANITIZE_THREAD__
void publish_to(void* actor) {
  __tsan_release(actor);
}
void observe(void* actor) {
  __tsan_acquire(actor);
}
#else
void publish_to(void* /*actor*/) {}
void observe(void* /*actor*/) {}
#endif

class Pool {
 public:
  explicit Pool(unsigned threads) : system_(configured(config_, threads)) {}

  caf::actor_system& system() { return system_; }

 private:
  static caf::actor_system_config& configured(caf::actor_system_config& config, unsigned threads) {
    // Under work stealing, idle threads keep waking up to look for work.
    config.set("scheduler.policy", caf::atom("sharing"));
    config.set("scheduler.max-threads", threads);
    return config;
  }

  caf::actor_system_config config_;
  caf::actor_system system_;
};

/// Starting threads takes longer than a small run, so pools are lent out again and again. They are
/// never destroyed: at exit, CAF's thread-local state would be gone before them.
std::shared_ptr<Pool> borrow_pool(unsigned threads) {
  static std::mutex mutex;
  static auto& idle = *new std::multimap<unsigned, Pool*>;
  const std::scoped_lock lock(mutex);
  const auto spare = idle.extract(threads);
  // CAF hangs if one of its threads cannot start. It has a few beside those that work.
  if (!spare) require_threads(threads + 4);
  return {spare ? spare.mapped() : new Pool(threads), [threads](Pool* pool) {
            const std::scoped_lock returning(mutex);
            idle.emplace(threads, pool);
          }};
}

template <class Mail>
class MailActor final : public caf::event_based_actor {
 public:
  MailActor(caf::actor_config& config, const typename ActorGroup<Mail>::Handler* handler)
      : caf::event_based_actor(config), handler_(handler) {}

  ~MailActor() override { observe(this); }

  caf::behavior make_behavior() override {
    return [this](Mail& mail) {
      // The mail may have come after this actor was resumed.
      observe(this);
      (*handler_)(mail);
      publish_to(this);
      // Otherwise CAF would prepare an answer, for nobody.
      return caf::delegated<>();
    };
  }

  void enqueue(caf::mailbox_element_ptr element, caf::execution_unit* unit) override {
    publish_to(this);
    caf::event_based_actor::enqueue(std::move(element), unit);
  }

  resume_result resume(caf::execution_unit* unit, std::size_t most_messages) override {
    observe(this);
    return caf::event_based_actor::resume(unit, most_messages);
  }

 private:
  const typename ActorGroup<Mail>::Handler* handler_;
};

}  // namespace

template <class Mail>
struct ActorGroup<Mail>::Members {
  std::shared_ptr<Pool> pool;
  Handler handler;
  std::vector<caf::actor> actors;
};

template <class Mail>
ActorGroup<Mail>::ActorGroup(unsigned threads, std::uint32_t count, Handler handler)
    : members_(std::make_unique<Members>(borrow_pool(threads), std::move(handler))) {
  members_->actors.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    members_->actors.push_back(
        members_->pool->system().template spawn<MailActor<Mail>, caf::lazy_init>(
            &members_->handler));
  }
}

template <class Mail>
ActorGroup<Mail>::~ActorGroup() = default;

template <class Mail>
caf::actor_system& ActorGroup<Mail>::system() const {
  return members_->pool->system();
}

template <class Mail>
void ActorGroup<Mail>::send(std::uint32_t index, Mail&& mail) const {
  const caf::actor& receiver = members_->actors[index];
  receiver->enqueue(caf::make_mailbox_element(nullptr, caf::make_message_id(), {}, std::move(mail)),
                    nullptr);
}

template class ActorGroup<Event>;
template class ActorGroup<ShardOrder>;

}  // namespace locus
