#pragma once

#include <bit>
#include <utility>

#include "locus/actors/core/packet.hpp"
#include "locus/actors/core/time.hpp"

namespace locus {

/// A message in one word: packed, or if it is too long for that, on the heap.
class KeptMessage {
 public:
  KeptMessage() = default;
  explicit KeptMessage(Message&& message)
      : word_(message.bits() <= 62
                  ? message.packed() << 1U | 1U
                  : std::bit_cast<std::uintptr_t>(new Message(std::move(message)))) {}
  KeptMessage(KeptMessage&& other) noexcept : word_(std::exchange(other.word_, 1)) {}
  KeptMessage& operator=(KeptMessage&& other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  ~KeptMessage() {
    if (is_on_heap()) [[unlikely]]
      delete on_heap();
  }

  Message copy() const { return is_on_heap() ? *on_heap() : Message::unpacked(word_ >> 1U); }

 private:
  // An address is even.
  bool is_on_heap() const { return word_ % 2 == 0; }
  Message* on_heap() const { return std::bit_cast<Message*>(static_cast<std::uintptr_t>(word_)); }

  std::uint64_t word_ = 1;
};

/// A frame that its sender must keep.
struct Unacknowledged {
  /// By then the wait between tries has stopped growing.
  static constexpr std::uint8_t most_counted_tries = 11;

  /// It is due at once.
  void keep(Frame&& frame) {
    payload = KeptMessage(std::move(frame.payload));
    due = 0;
    round = frame.round;
    signal = frame.signal;
    last = frame.last;
    acknowledged = arrives = false;
    tries = 0;
  }
  void forget() {
    payload = KeptMessage();
    due = never;
  }
  Frame frame() const { return {payload.copy(), round, signal, last}; }

  KeptMessage payload;
  /// When to send it next. An unused place is never due.
  Time due = never;
  std::uint32_t round = 0;
  Signal signal = Signal::none;
  std::uint8_t tries : 5 = 0;
  bool last : 1 = false;
  bool acknowledged : 1 = false;
  /// An intact copy is known to arrive. Only the engine knows this, to find when a run is blocked.
  bool arrives : 1 = false;
};

}  // namespace locus
