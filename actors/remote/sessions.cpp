#include "locus/actors/remote/sessions.hpp"

#include <utility>

namespace locus {

SessionThread::SessionThread(Listener::Session session, Reply reply)
    : thread_([this, session = std::move(session), reply = std::move(reply)]() mutable {
        serve(session, reply);
        // What the session has loaded is freed now, and not when the thread is next looked at.
        session = nullptr;
        reply = nullptr;
        finished_ = true;
      }) {}

void SessionThread::add(std::string_view piece, bool is_last) {
  const std::scoped_lock lock(mutex_);
  partial_ += piece;
  if (!is_last) return;
  requests_.push_back(std::exchange(partial_, {}));
  changed_.notify_one();
}

void SessionThread::cancel() {
  const std::scoped_lock lock(mutex_);
  cancelled_ = true;
  changed_.notify_one();
}

void SessionThread::serve(const Listener::Session& session, const Reply& reply) {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return cancelled_ || !requests_.empty(); });
    if (cancelled_) return;
    const std::string request = std::move(requests_.front());
    requests_.pop_front();
    lock.unlock();

    ExitStatus status = ExitStatus::cannot_be_met;
    std::string answer;
    try {
      answer = session(request, *this);
      status = ExitStatus::done;
    } catch (const Error& error) {
      status = error.status();
      answer = error.what();
    } catch (const std::bad_alloc&) {
      answer = "a worker ran out of memory";
    } catch (const std::exception& error) {
      answer = fmt::format("unexpected failure on a worker: {}", error.what());
    }
    // Cancelled work may have ended in any way, and nobody is to take that for its result.
    if (!cancelled_) reply(status, answer);
  }
}

}  // namespace locus
