#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "locus/models/base/random.hpp"
#include "locus/protocols/interface/message.hpp"

// A child's messages are JSON values. They travel, and are measured, in a compact code of bits,
// which docs/exchange.md sets out.

namespace locus {

/// How deep the lists and objects of a message or an output may nest.
constexpr unsigned deepest_payload = 100;

/// null is no message.
Message encode_payload(const nlohmann::json& value);

/// Appends the message as JSON. Any bits at all give valid JSON.
void decode_payload(const Message& message, std::string& out);

/// The same for people: the likes of {"$tuple":[1,2]} read (1,2).
std::string describe_payload(const Message& message);

/// A message of the same shape, with random numbers of no more bits, and random truth values.
Message forge_payload(const Message& honest, Random& random);

/// The same with other strings too: those of the messages that the liar has `heard`, or nonsense.
/// The keys of objects and dicts stay, so that the receiver gets as far as being deceived.
Message lying_payload(const Message& honest, std::span<const Message> heard, Random& random);

}  // namespace locus
