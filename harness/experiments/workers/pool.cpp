#include "locus/harness/experiments/workers/pool.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <set>
#include <thread>

#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/options/version.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using namespace std::chrono_literals;

/// Hands out orders and gathers their answers. As a monitor, it cancels when they are not wanted.
class OrderQueue final : public Monitor {
 public:
  struct Answer {
    std::string bytes;
    std::exception_ptr error;
    std::size_t worker = 0;
  };

  OrderQueue(std::size_t count, std::size_t workers)
      : count_(count), lead_(4 * workers), workers_left_(workers) {}

  bool cancelled() const override { return closed_; }

  /// An idle worker waits, since another may yet give its order back.
  std::optional<std::size_t> claim() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
      return closed_ || !returned_.empty() || next_ < std::min(count_, taken_ + lead_);
    });
    if (closed_) return std::nullopt;
    return returned_.empty() ? next_++ : returned_.extract(returned_.begin()).value();
  }
  void post(std::size_t index, Answer answer) {
    change([&] { answers_[index] = std::move(answer); });
  }
  void resign(std::size_t index) {
    change([&] {
      returned_.insert(index);
      --workers_left_;
    });
  }
  void close() {
    change([&] { closed_ = true; });
  }

  /// The next answer in order; nothing if all workers have resigned without it.
  std::optional<Answer> await(const Monitor& monitor) {
    std::unique_lock lock(mutex_);
    while (!answers_.contains(taken_) && workers_left_ > 0) {
      monitor.check();
      changed_.wait_for(lock, 50ms);
    }
    if (!answers_.contains(taken_)) return std::nullopt;
    changed_.notify_all();
    return std::move(answers_.extract(taken_++).mapped());
  }

 private:
  void change(const std::function<void()>& edit) {
    const std::scoped_lock lock(mutex_);
    edit();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t count_;
  /// How far the work may run ahead of the answers that have been taken, which bounds the memory.
  std::size_t lead_;
  std::size_t workers_left_;
  std::size_t next_ = 0;
  std::size_t taken_ = 0;
  std::set<std::size_t> returned_;
  std::map<std::size_t, Answer> answers_;
  std::atomic<bool> closed_ = false;
};

std::size_t size_of(const WorkerPool::Orders& orders, std::size_t index) {
  return std::min(orders.each, orders.total - index * orders.each);
}

void carry_out(WorkerPool& workers, std::size_t worker, const WorkerPool::Orders& orders,
               OrderQueue& queue) {
  while (const auto index = queue.claim()) {
    try {
      const std::string order = orders.write(*index * orders.each, size_of(orders, *index));
      queue.post(*index,
                 {.bytes = workers.briefed(worker, queue).ask(order, queue), .worker = worker});
    } catch (const WorkerLost& loss) {
      workers.give_up(worker, loss);
      return queue.resign(*index);
    } catch (...) {
      // An answer may still be on its way, and must not be taken for that of a later order.
      workers.hang_up(worker);
      queue.post(*index, {.error = std::current_exception()});
    }
  }
}

}  // namespace

WorkerPool::WorkerPool(const std::vector<Address>& addresses,
                       std::optional<Credentials> credentials, std::string brief)
    : addresses_(addresses),
      connections_(addresses.size()),
      credentials_(std::move(credentials)),
      brief_(std::move(brief)) {
  for (const Address& address : addresses) tally_.workers.push_back({address.text()});
}

void WorkerPool::connect(const Monitor& monitor) {
  if (connected_) return;
  std::vector<std::optional<WorkerLost>> losses(addresses_.size());
  parallel_for(addresses_.size(), static_cast<unsigned>(addresses_.size()),
               [&](std::size_t worker) {
                 try {
                   open(worker, monitor);
                 } catch (const WorkerLost& loss) {
                   losses[worker] = loss;
                 }
               });
  if (std::ranges::all_of(losses, [](const auto& loss) { return loss.has_value(); })) {
    throw Refusal("{}{}", addresses_.size() > 1 ? "no worker answers: " : "", losses[0]->what());
  }
  for (std::size_t worker = 0; worker < addresses_.size(); ++worker) {
    if (losses[worker]) give_up(worker, *losses[worker]);
  }
  connected_ = true;
}

std::unique_ptr<Connection> WorkerPool::open(std::size_t worker, const Monitor& monitor) {
  const Address& address = addresses_[worker];
  auto connection = std::make_unique<Connection>(address, credentials_, monitor);
  const std::string ours = greeting(locus_version());
  const std::string answer = connection->ask(ours, monitor);
  if (!answer.starts_with(ours)) {
    throw Refusal("the worker at {} runs {}, and refuses {}; both need the same version",
                  address.text(), printable(answer.substr(0, answer.find('\n'))), trim(ours));
  }
  const auto threads = Unpacker(std::string_view(answer).substr(ours.size())).number(1024);
  Unpacker::require(threads > 0);
  const std::scoped_lock lock(mutex_);
  tally_.workers[worker].threads = static_cast<unsigned>(threads);
  return connection;
}

Connection& WorkerPool::briefed(std::size_t worker, const Monitor& monitor) {
  if (!connections_[worker]) {
    std::unique_ptr<Connection> connection = open(worker, monitor);
    connection->ask(brief_, monitor);
    connections_[worker] = std::move(connection);
  }
  return *connections_[worker];
}

void WorkerPool::hang_up(std::size_t worker) {
  connections_[worker].reset();
}

bool WorkerPool::mark_lost(std::size_t worker, const WorkerLost& loss) {
  const std::scoped_lock lock(mutex_);
  if (tally_.workers[worker].lost) return false;
  tally_.workers[worker].lost = loss.what();
  return true;
}

void WorkerPool::give_up(std::size_t worker, const WorkerLost& loss) {
  if (!mark_lost(worker, loss)) return;
  hang_up(worker);
  log_line(fmt::format("locus: {}; going on {}", loss.what(),
                       alive().empty() ? "on this machine" : "with the other workers"));
}

void WorkerPool::credit(std::size_t worker, WorkUnit unit, std::uint64_t amount) {
  const std::scoped_lock lock(mutex_);
  tally_.workers[worker].done.add(unit, amount);
}

void WorkerPool::fall_back(WorkUnit unit, std::uint64_t amount) {
  const std::scoped_lock lock(mutex_);
  tally_.fell_back.add(unit, amount);
}

WorkTally WorkerPool::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

std::vector<std::size_t> WorkerPool::alive() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::size_t> found;
  for (std::size_t worker = 0; worker < addresses_.size(); ++worker) {
    if (!tally_.workers[worker].lost) found.push_back(worker);
  }
  return found;
}

std::vector<std::size_t> WorkerPool::one_for_each_thread(std::size_t most) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::size_t> found;
  for (unsigned turn = 0; found.size() < most; ++turn) {
    const std::size_t before = found.size();
    for (std::size_t worker = 0; worker < addresses_.size(); ++worker) {
      const WorkTally::Worker& known = tally_.workers[worker];
      if (!known.lost && turn < known.threads && found.size() < most) found.push_back(worker);
    }
    if (found.size() == before) break;
  }
  return found;
}

void WorkerPool::spread(const Orders& orders, const Monitor& monitor) {
  connect(monitor);
  const std::vector<std::size_t> workers = alive();
  const std::size_t count = (orders.total + orders.each - 1) / orders.each;
  OrderQueue queue(count, workers.size());
  std::vector<std::jthread> threads;
  // However this ends, the queue closes before the threads are joined.
  const std::unique_ptr<OrderQueue, void (*)(OrderQueue*)> closing(
      &queue, [](OrderQueue* open) { open->close(); });
  threads.reserve(workers.size());
  for (const std::size_t worker : workers) {
    threads.emplace_back([&, worker] { carry_out(*this, worker, orders, queue); });
  }
  for (std::size_t index = 0; index < count; ++index) {
    const std::optional<OrderQueue::Answer> answer = queue.await(monitor);
    const std::size_t first = index * orders.each;
    if (!answer) return fall_back(orders.unit, orders.total - first);
    if (answer->error) std::rethrow_exception(answer->error);
    credit(answer->worker, orders.unit, size_of(orders, index));
    if (!orders.take(first, size_of(orders, index), answer->bytes)) return;
  }
}

}  // namespace locus
