#pragma once

#include <optional>
#include <span>

#include "locus/harness/hosting/marshal.hpp"
#include "locus/harness/hosting/python_values.hpp"
#include "locus/protocols/interface/checker.hpp"
#include "locus/protocols/interface/protocol.hpp"

/// The requests that a Python child gets so often that they are not written in JSON, and what its
/// vertices do in answer. The other side is python/locus/turn.py.
namespace locus::python_turns {

void write_steps(marshal::Writer& out, const RunSetup& setup, std::span<const Round> rounds);
void write_event(marshal::Writer& out, const RunSetup& setup, const Reaction& reaction,
                 const Stimulus& stimulus);
void write_outputs_query(marshal::Writer& out, std::span<const Vertex> vertices);
/// Asks a checker's invariant about a scene in which only outputs have changed.
void write_changes(marshal::Writer& out, const Scene& scene);

/// An answer, which is read in the order of the request's vertices.
class Answer {
 public:
  Answer(std::string_view answer, python_values::LongLists& lists);

  /// Does in the turn what the vertex did, and returns its output if it has shown that.
  std::optional<Output> act(Round& round);
  std::optional<Output> act(Reaction& reaction);
  /// In answer to a query.
  Output output();

 private:
  marshal::Reader in_;
  python_values::LongLists& lists_;
};

}  // namespace locus::python_turns
