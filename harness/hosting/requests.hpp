#pragma once

#include <string>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/protocols/interface/checker.hpp"
#include "locus/protocols/interface/turn.hpp"

/// The lines that Locus writes to a child, each appended to `out` with its newline.
namespace locus::requests {

void run(std::string& out, const RunSetup& setup, const std::optional<Falls>& falls);
void falls(std::string& out, Vertex vertex, std::span<const std::uint32_t> given);
/// `again` after amnesia.
void create(std::string& out, const RunSetup& setup, Vertex vertex, bool again);
void step(std::string& out, const RunSetup& setup, const Round& round);
void event(std::string& out, const RunSetup& setup, const Reaction& reaction,
           const Stimulus& stimulus);
/// `type` is describe, waiting, digest or output.
void query(std::string& out, const char* type, Vertex vertex);

/// How much of a scene a checker has to be told, since it has seen the rest.
enum class News : std::uint8_t { all, network, outputs };
/// `type` is check, invariant, eventually or measure.
void scene(std::string& out, const char* type, const Scene& scene, News news, bool watches_clock,
           bool is_python);

}  // namespace locus::requests
