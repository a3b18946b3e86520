#include "locus/actors/link/link_layer.hpp"

namespace locus {
namespace {

/// Tries into an outage are left out where it would swallow more than so many.
constexpr Time most_idle_tries = 256;

}  // namespace

Time LinkLayer::own_timeout(Vertex v, Channel channel, const Unacknowledged& frame,
                            unsigned failures, Time now) {
  const LinkLaw& back = wires_.law_back(v, channel, now);
  Time wait = patience(wires_.law(v, channel, now));
  if (!network_.faults().empty()) wait = network_.faults().stretched(v, now, wait);
  // The acknowledgement waits for a ride, and then travels.
  wait += 2 * patience(back);
  if (network_.has_rate_limits() && back.nanoseconds_per_bit > 0) {
    // It may wait for one frame to leave and ride on the next, or for a whole window of them.
    const RoundTrips& trips = round_trips(v, channel);
    const std::uint32_t payload = std::max(frame.payload.copy().bits(), trips.longest_incoming());
    const Time ride = std::min(
        back.transmission(header_bits(Packet{{.sequenced = true}}) + payload), time_horizon >> 8U);
    wait = std::clamp(trips.peak() + trips.peak() / 4, wait + 2 * ride,
                      wait + (link_window + 2) * ride);
    failures += trips.failures();
  }
  return backed_off(wait, failures);
}

Time LinkLayer::worth_retrying_at(Vertex v, Channel channel, const Unacknowledged& frame,
                                  Time now) {
  // A try that can change nothing is left out, so that a blocked run runs out of events.
  Time usable = wires_.dead_until(v, channel, false, now);
  if (frame.arrives) usable = std::max(usable, wires_.dead_until(v, channel, true, now));
  if (usable == never) return never;
  if (usable == now && !in_real_time_ && !network_.has_rate_limits()) return now;

  const Time wait = timeout(v, channel, frame, frame.tries, now);
  const bool has_backed_off = frame.tries == Unacknowledged::most_counted_tries;
  if (has_backed_off && (usable - now) / wait > most_idle_tries)
    return usable - (usable - now) % wait;
  if (is_told_) return now;
  // On a busy machine an acknowledgement may be late by any time, which is no fault of the network.
  if (in_real_time_ && frame.arrives && !missed_packet(v, channel)) return now + wait;
  // While new frames are leaving, the other end's queue may be just as long.
  if (network_.has_rate_limits() && wires_.law(v, channel, now).nanoseconds_per_bit > 0) {
    return std::max(
        now, round_trips(v, channel).latest_departure() + timeout(v, channel, frame, 0, now));
  }
  return now;
}

}  // namespace locus
