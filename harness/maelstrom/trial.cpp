#include "locus/harness/maelstrom/trial.hpp"

#include <algorithm>
#include <utility>

#include "locus/harness/maelstrom/clients.hpp"
#include "locus/harness/maelstrom/lives.hpp"

namespace locus::maelstrom {
namespace {

class Trial {
 public:
  Trial(const Plan& plan, Workload& workload, Store& store, Record& record, Monitor& monitor)
      : plan_(plan),
        workload_(workload),
        store_(store),
        record_(record),
        monitor_(monitor),
        nodes_(plan, store),
        post_(plan, nodes_, record),
        lives_(plan, workload.greeting(), nodes_, post_),
        clients_(plan, workload, post_, store, record) {}

  void run() {
    lives_.start_all(monitor_);
    post_.begin();
    lives_.advance(monitor_);
    run_workload();
    while (clients_.is_anyone_busy()) step(never);
    if (workload_.has_final_reads()) {
      const Nemeses& nemeses = plan_.nemeses;
      if (nemeses.partition || nemeses.kill || nemeses.pause) wait_until(plan_.time_limit.count());
      while (lives_.is_anyone_starting()) step(never);
      wait_until(post_.now() + plan_.recovery.count());
      read_finally();
    }
    note_deaf_nodes();
    record_.load = post_.routes().load(post_.now());
    record_.queue_drops = post_.routes().queue_drops();
  }

 private:
  /// Lets a little happen, and returns by that time.
  void step(Time until) {
    constexpr Time slice = 100'000'000;
    if (post_.now() >= next_chores_) {
      store_.tend_logs();
      const Duration recovery = workload_.has_final_reads() ? plan_.recovery : Duration();
      const auto total = static_cast<double>((plan_.time_limit + recovery).count());
      monitor_.progress("testing", std::min(total, static_cast<double>(post_.now())), total);
      next_chores_ = post_.now() + slice;
    }
    monitor_.check();
    for (const Post::Reply& reply :
         post_.advance(std::min({until, next_chores_, next_fault_, clients_.next_deadline()}))) {
      if (!lives_.take(reply)) clients_.take(reply);
    }
    clients_.time_out();
    next_fault_ = lives_.advance(monitor_);
    record_.end = post_.now();
  }

  void wait_until(Time moment) {
    while (post_.now() < moment) step(moment);
  }

  void run_workload() {
    const Time limit = plan_.time_limit.count();
    if (plan_.rate == 0) return wait_until(limit);
    const std::uint64_t seed = derive_seed(plan_.seed, "workload");
    Time due = 0;
    for (std::uint32_t count = 0; count < plan_.most_operations; ++count) {
      Random random(seed, count);
      const auto wanted = static_cast<std::uint32_t>(random.below(plan_.clients));
      wait_until(std::min(due, limit));
      while (!clients_.free_from(wanted) && post_.now() < limit) step(limit);
      if (post_.now() >= limit) return;
      // After a long wait for a free client, the lost time is not made up for in a burst.
      constexpr Time longest_arrears = 50'000'000;
      due = std::max(due, post_.now() - longest_arrears) +
            to_time(2e9 * random.uniform() / plan_.rate);
      const std::uint32_t client = *clients_.free_from(wanted);
      clients_.invoke(client, workload_.request(client, random),
                      lives_.is_open(plan_.node_of(client)));
      step(0);
    }
  }

  static constexpr int most_tries = 3;
  /// How often a node is asked again for what it still lacks, during one more --recovery.
  static constexpr int most_waits = 50;

  struct FinalReader {
    std::optional<std::size_t> last;
    std::size_t answered = 0;
    int tries_left = most_tries;
    int waits_left = most_waits;
    /// When it goes on, if it has no operation open.
    Time due = 0;
    bool is_done = false;
  };

  void read_finally() {
    std::vector<FinalReader> readers(plan_.node_count());
    while (!std::ranges::all_of(readers, &FinalReader::is_done)) {
      Time wake = never;
      for (Vertex v = 0; v < readers.size(); ++v) {
        const auto is_idle = [&] {
          return !readers[v].is_done && !clients_.is_busy(plan_.clients + v);
        };
        if (is_idle()) go_on(v, readers[v]);
        if (is_idle()) wake = std::min(wake, readers[v].due);
      }
      if (clients_.is_anyone_busy() || wake != never) step(wake);
    }
    if (std::ranges::none_of(readers, &FinalReader::answered)) {
      record_.doubt = "no node answered a final read";
    }
  }

  void go_on(Vertex node, FinalReader& reader) {
    const std::uint32_t client = plan_.clients + node;
    if (const std::optional<std::size_t> last = std::exchange(reader.last, std::nullopt)) {
      const Operation& operation = record_.operations[*last];
      if (operation.call.outcome == histories::Outcome::ok) {
        ++reader.answered;
        reader.tries_left = most_tries;
        if (workload_.is_kept_waiting(client)) {
          --reader.waits_left;
          reader.due = post_.now() + plan_.recovery.count() / most_waits;
        } else {
          reader.waits_left = most_waits;
        }
      } else if (--reader.tries_left == 0) {
        record_.doubt =
            fmt::format("{} did not answer its final read: {}", plan_.names[node], operation.reply);
      }
    }
    Body request = workload_.final_request(client, reader.answered);
    reader.is_done = request.is_null() || reader.tries_left == 0 || reader.waits_left == 0 ||
                     !lives_.is_open(node);
    if (!reader.is_done) {
      if (post_.now() >= reader.due)
        reader.last = clients_.invoke(client, std::move(request), true);
    } else if (!request.is_null() && !lives_.is_open(node)) {
      record_.notes.push_back(plan_.names[node] + " is still down, and so had no final read");
    }
  }

  void note_deaf_nodes() {
    for (Vertex v = 0; v < plan_.node_count(); ++v) {
      if (!lives_.is_open(v) || !nodes_.process(v)->is_behind()) continue;
      record_.notes.push_back(plan_.names[v] +
                              " has stopped reading its standard input, or cannot keep up");
    }
  }

  const Plan& plan_;
  Workload& workload_;
  Store& store_;
  Record& record_;
  Monitor& monitor_;
  Nodes nodes_;
  Post post_;
  Lives lives_;
  Clients clients_;
  Time next_chores_ = 0;
  Time next_fault_ = 0;
};

}  // namespace

void run_trial(const Plan& plan, Workload& workload, Store& store, Record& record,
               Monitor& monitor) {
  Trial(plan, workload, store, record, monitor).run();
}

}  // namespace locus::maelstrom
