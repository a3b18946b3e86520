#pragma once

#include "locus/actors/remote/listener.hpp"
#include "locus/harness/commands/command.hpp"

namespace locus {

/// Carries out one client's orders on up to `threads` threads. It runs no code that it is sent, and
/// opens no file. With the credentials it calls the other workers of a split run.
Listener::Session open_service(unsigned threads, const std::string& version,
                               const std::optional<Credentials>& credentials = std::nullopt);

}  // namespace locus
