#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "locus/harness/hosting/answers.hpp"
#include "locus/harness/hosting/marshal.hpp"
#include "locus/protocols/interface/protocol.hpp"

/// Messages and outputs on their way to and from python/locus/values.py. A message has the same
/// bits as payload.hpp gives it.
namespace locus::python_values {

/// Any bits at all give a value, and no message is None. Returns whether the message has a
/// class in it, and so is left for `unpack_within`.
bool write_message(marshal::Writer& out, const Message& message);

/// What `pack` has made.
Message read_message(marshal::Reader& in);
/// What `for_program` has made.
Output read_output(marshal::Reader& in,
                   Output (*convert)(const nlohmann::json&) = answers::output_of);
/// The text for `for_checker`, or none if the JSON says all.
std::string_view typed_text(const Output& output);

/// The long lists in the vertices' outputs, of which Python sends only what is new. Its side of
/// this is long_lists.py.
class LongLists {
 public:
  /// As the function of this name, for the output that ends a vertex's turn.
  Output read_output(marshal::Reader& in, Vertex vertex);

 private:
  /// By the member's name, the items as JSON. An output that is itself a list has the empty name.
  using Texts = std::map<std::string, std::string>;

  std::unordered_map<Vertex, Texts> texts_;
};

}  // namespace locus::python_values
