#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace locus {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  /// Judged by the text alone: what a name stands for may change between two look-ups.
  bool is_loopback() const;
  std::string text() const;
  bool operator==(const Address&) const = default;
};

/// HOST:PORT or [IPV6]:PORT. `localhost` becomes 127.0.0.1. Throws an InputError.
Address parse_address(std::string_view text);

/// Throws an InputError if traffic with the address would leave this machine unprotected.
void require_tls_off_loopback(const Address& address, bool has_tls);

}  // namespace locus
