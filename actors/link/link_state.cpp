#include "locus/actors/link/link_state.hpp"

#include <bit>
#include <memory>

namespace locus {
namespace {

/// Sequence numbers wrap around, so they are compared by their difference.
std::int32_t distance(std::uint32_t from, std::uint32_t to) {
  return static_cast<std::int32_t>(to - from);
}

}  // namespace

void LinkState::retire(const Packet& packet) {
  if (!has_spilled_ && packet.acknowledged == first_sequence_ + size_) {
    // The usual case, without the branches that no processor could predict.
    even_.forget();
    odd_.forget();
    first_sequence_ += std::exchange(size_, 0);
    return;
  }
  for (std::uint32_t place = 0; place < size(); ++place) {
    const std::int32_t offset = distance(packet.acknowledged, first_sequence_ + place);
    if (offset >= std::int32_t{link_window}) break;
    if (offset < 0 || (packet.early >> offset & 1) != 0) {
      Unacknowledged& frame = (*this)[place];
      frame.acknowledged = frame.arrives = true;
      frame.due = never;
    }
  }
  for (; size() > 0 && (*this)[0].acknowledged; ++first_sequence_) {
    if (has_spilled_) {
      spill()->frames.pop_front();
    } else {
      near(0).forget();
      --size_;
    }
  }
  if (has_spilled_) end_needless_spill();
}

bool LinkState::note_arrival(std::uint32_t sequence) {
  const std::uint32_t offset = sequence - expected_;
  if (offset >= wide_link_window) return false;
  if (offset >= link_window) return spilled().far_ahead.insert(sequence).second;
  if ((early_ >> offset & 1U) != 0) return false;
  std::uint32_t arrived = early_ | 1U << offset;
  do {
    const int run = std::countr_one(arrived);
    expected_ += run;
    arrived >>= run;
    if (!has_spilled_ || spill()->far_ahead.empty()) break;
    for (std::uint32_t bit = link_window - run; bit < link_window; ++bit) {
      if (spill()->far_ahead.erase(expected_ + bit) > 0) arrived |= 1U << bit;
    }
  } while ((arrived & 1U) != 0);
  early_ = static_cast<std::uint16_t>(arrived);
  return true;
}

std::optional<Packet> LinkState::take_held() {
  if (!has_spilled_ || spill()->held.empty()) return std::nullopt;
  auto& held = spill()->held;
  const auto earliest = std::ranges::min_element(
      held, {}, [&](const auto& entry) { return distance(expected_, entry.first); });
  if (distance(expected_, earliest->first) >= 0) return std::nullopt;
  Packet packet{std::move(earliest->second), 0, earliest->first};
  held.erase(earliest);
  end_needless_spill();
  return packet;
}

LinkState::Spill& LinkState::spilled() {
  if (has_spilled_) return *spill();
  auto made = std::make_unique<Spill>();
  for (std::uint32_t place = 0; place < size_; ++place) {
    made->frames.push_back(std::move(near(place)));
  }
  even_.due = std::bit_cast<std::intptr_t>(made.release());
  has_spilled_ = true;
  return *spill();
}

void LinkState::end_needless_spill() {
  if (spill()->frames.size() > 2 || !spill()->held.empty() || !spill()->far_ahead.empty()) return;
  const std::unique_ptr<Spill> ended(spill());
  has_spilled_ = false;
  even_.due = odd_.due = never;
  size_ = 0;
  for (Unacknowledged& frame : ended->frames) near(size_++) = std::move(frame);
}

}  // namespace locus
