#include "locus/protocols/interface/protocol.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"

namespace locus {

std::string to_json_text(const Output& output) {
  if (const auto* number = std::get_if<std::int64_t>(&output)) return std::to_string(*number);
  if (const auto* text = std::get_if<std::string>(&output))
    return text->substr(0, text->find('\0'));
  return "null";
}

void blame(Vertex vertex) {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    // The machine is too small, and another may not be.
    throw;
  } catch (const std::exception& failure) {
    throw ProtocolFailure(vertex, failure.what());
  } catch (...) {
    throw ProtocolFailure(vertex, "threw something that is not a std::exception");
  }
}

void Program::step(std::span<Round> /*rounds*/) {
  throw std::logic_error("an event-style protocol has no rounds");
}

void Program::react(const Stimulus& /*stimulus*/, Reaction& /*reaction*/) {
  throw std::logic_error("a round-style protocol takes no events");
}

void Program::restart(Vertex /*vertex*/) {
  throw InputError("this protocol's vertices cannot start afresh");
}

std::string Protocol::describe_timer(const Message& timer) const {
  return timer.bits() <= 64 ? std::to_string(timer.peek(0, 64)) : Protocol::describe(timer);
}

Message Protocol::forge(const Message& honest, Random& random) const {
  Message forged = Message::signal();
  while (forged.bits() < honest.bits()) {
    forged.put(random.bits(), std::min(64U, honest.bits() - forged.bits()));
  }
  return forged;
}

std::string Protocol::describe(const Message& message) const {
  constexpr std::uint32_t longest = 128;
  return MessageReader(message).get_bits(longest).to_string() +
         (message.bits() > longest ? "..." : "");
}

std::string waiting_line(Program& program, Vertex vertex) {
  auto* sequential = dynamic_cast<SequentialProgram*>(&program);
  return sequential == nullptr ? "" : sequential->waiting_line(vertex);
}

bool must_halt(Style style, const Problem& problem, Vertex vertex) {
  return style == Style::events_until_halt &&
         (problem.roles.empty() || problem.role_of(vertex).must_halt);
}

}  // namespace locus
