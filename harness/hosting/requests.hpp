#pragma once

#include <string>
#include <utility>
#include <vector>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/models/base/error.hpp"
#include "locus/protocols/interface/checker.hpp"
#include "locus/protocols/interface/share.hpp"
#include "locus/protocols/interface/turn.hpp"

/// The lines that Locus writes to a child, each appended to `out` with its newline.
namespace locus::requests {

/// The vertices' parts of a model as `create` writes them, for an engine that lacks the model.
class WrittenShares final : public Shares {
 public:
  explicit WrittenShares(std::vector<std::string> written) : texts(std::move(written)) {}
  Share of(const RunSetup& /*run*/, Vertex /*vertex*/) const override {
    throw Refusal("only a protocol in Python can read these parts of a model");
  }

  std::vector<std::string> texts;
};

/// As JSON. It is null if the problem has no model.
std::string written_share(const RunSetup& setup, Vertex vertex);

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
