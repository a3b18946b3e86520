#pragma once

#include <cstdint>
#include <string>

namespace locus {

enum class Role : std::uint8_t { worker, client };

/// One side's certificate with its key, and the authority that must have signed the other side's.
/// Both are in PEM.
struct Credentials {
  std::string identity;
  std::string authority;
  auto operator<=>(const Credentials&) const = default;
};

/// Creates the folder, with ca.pem, worker.pem and client.pem from a new authority. The authority's
/// key is thrown away, so nobody can add to them. Throws an InputError if the folder exists.
void make_certificates(const std::string& folder);

/// From such a folder. Throws an InputError if they could not be used.
Credentials load_credentials(const std::string& folder, Role role);

}  // namespace locus
