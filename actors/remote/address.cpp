#include "locus/actors/remote/address.hpp"

#include <arpa/inet.h>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

bool Address::is_loopback() const {
  in_addr four{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24U == 127;
  in6_addr six{};
  return inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

std::string Address::text() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return fmt::format("{}:{}", is_ipv6 ? "[" + printable(host) + "]" : printable(host), port);
}

Address parse_address(std::string_view text) {
  text = trim(text);
  const std::size_t colon = text.rfind(':');
  std::string host = lower_case(text.substr(0, colon));
  const auto port = to_count(colon == std::string_view::npos ? "" : text.substr(colon + 1));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (host.empty() || !port || *port > 65535 ||
      (!bracketed && host.find(':') != std::string::npos)) {
    throw InputError("{} is not HOST:PORT, such as 127.0.0.1:7400 or [::1]:7400", in_quotes(text));
  }
  return {host == "localhost" ? "127.0.0.1" : host, static_cast<std::uint16_t>(*port)};
}

void require_tls_off_loopback(const Address& address, bool has_tls) {
  if (has_tls || address.is_loopback()) return;
  throw InputError(
      "{} is not a loopback address, so it needs --tls FOLDER; "
      "`locus worker --make-certificates FOLDER` makes one",
      address.text());
}

}  // namespace locus
