#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "locus/actors/core/context.hpp"
#include "locus/actors/core/load.hpp"
#include "locus/actors/core/run_input.hpp"
#include "locus/actors/network/network.hpp"

namespace locus {

/// A queue that takes no memory while it is unused.
template <class Item>
class Line {
 public:
  bool empty() const { return items_.empty(); }
  const Item& front() const { return items_[first_]; }
  void push(Item&& item) { items_.push_back(std::move(item)); }
  Item pop() {
    Item item = std::move(items_[first_++]);
    if (2 * first_ >= items_.size()) {
      items_.erase(items_.begin(), items_.begin() + std::exchange(first_, 0));
    }
    return item;
  }

 private:
  std::vector<Item> items_;
  std::size_t first_ = 0;
};

/// A frame that leaves when its turn is over.
struct HeldFrame {
  Channel channel = 0;
  Frame frame;
  /// Event style: the turn's number.
  std::uint32_t turn = 0;
  Time since = 0;
  Time due = 0;
};

/// For a range of vertices whose turns take time: what waits for a turn, and what for its end.
/// Different vertices may be used from different threads at once.
class Processors {
 public:
  Processors(const RunInput& input, VertexRange range);

  /// When the vertex's turn is over.
  Time free_at(Vertex v) { return of(v).free_at; }
  /// Makes the present turn longer, and sets an `incident` for its end.
  void occupy(Context& context, Vertex v, Time length);

  /// Whether what the vertex sends now must wait. If so, `held` is taken.
  bool hold_back(const Context& context, Vertex v, HeldFrame& held);
  /// A frame, or a timer that has run out.
  void enqueue(const Context& context, Event&& event);

  /// Does all that can be done by now, for an event that was `due` then: calls `send(HeldFrame&)`
  /// and `take(Event&)`. Returns whether the vertex is idle.
  template <class Send, class Take>
  bool work(Context& context, Vertex v, Time due, const Send& send, const Take& take) {
    if (faults_.down(v).contains(context.now)) return false;
    for (Processor& it = of(v);;) {
      while (!it.outgoing.empty() && it.outgoing.front().due <= context.now) {
        HeldFrame held = it.outgoing.pop();
        send(held);
      }
      if (it.free_at > context.now) return false;
      if (it.waiting.empty()) return true;
      Event event = dequeue(context, it);
      // In real time events come a little late, which must not add up.
      it.free_at = std::max({it.free_at, event.time, due});
      it.is_in_turn = true;
      take(event);
      it.is_in_turn = false;
    }
  }

  void add_to(Load& load) const;

 private:
  struct Processor {
    Time free_at = 0;
    Time used = 0;
    bool is_in_turn = false;
    Line<Event> waiting;
    Line<HeldFrame> outgoing;
    /// How many of the protocol's messages wait, since when, and the most that ever have.
    std::uint64_t messages = 0;
    Time since = 0;
    std::uint64_t most_messages = 0;
  };

  Processor& of(Vertex v);
  Event dequeue(const Context& context, Processor& it);
  void count_messages(Processor& it, int change, Time now);

  const RunInput& input_;
  const FaultSchedule& faults_;
  VertexRange range_;
  /// Empty until a vertex is first busy.
  std::vector<std::unique_ptr<Processor>> processors_;
  std::once_flag first_use_;
  std::atomic<std::uint64_t> backlog_ = 0;
  QueueSeries series_;
};

}  // namespace locus
