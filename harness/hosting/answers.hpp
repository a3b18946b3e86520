#pragma once

#include <nlohmann/json_fwd.hpp>

#include "locus/protocols/interface/protocol.hpp"

/// Reads the lines that a child writes. Each function throws a HostFailure for one that is wrong.
namespace locus::answers {

[[noreturn]] void refuse(const char* key, const char* expected, const nlohmann::json& given);

/// A member that is absent reads as null.
const nlohmann::json& member(const nlohmann::json& answer, const char* key);
bool flag(const nlohmann::json& answer, const char* key);
/// Whether the member is a list that holds this word.
bool lists(const nlohmann::json& answer, const char* key, const char* word);

Output output_of(const nlohmann::json& value);
/// An operation's argument or result: the same, but a truth value stays one.
Output value_of(const nlohmann::json& value);

/// Does in the turn what the answer says.
void act(const nlohmann::json& answer, Round& round);
void act(const nlohmann::json& answer, Reaction& reaction);

}  // namespace locus::answers
