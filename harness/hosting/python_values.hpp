#pragma once

#include "locus/harness/hosting/marshal.hpp"
#include "locus/protocols/interface/protocol.hpp"

/// Messages and outputs on their way to and from python/locus/values.py. A message has the same
/// bits as payload.hpp gives it.
namespace locus::python_values {

/// Any bits at all give a value, and no message is None.
void write_message(marshal::Writer& out, const Message& message);

/// What `pack` has made.
Message read_message(marshal::Reader& in);
/// What `plain` has made.
Output read_output(marshal::Reader& in);

}  // namespace locus::python_values
