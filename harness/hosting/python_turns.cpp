#include "locus/harness/hosting/python_turns.hpp"

#include <algorithm>
#include <chrono>

#include "locus/harness/hosting/python_values.hpp"

namespace locus::python_turns {
namespace {

using marshal::Tag;
using python_values::read_message;

/// A request begins with one of these, or with the kind of a stimulus.
constexpr int steps_request = -1;
constexpr int outputs_request = -2;
constexpr int with_classes = -100;
static_assert(static_cast<int>(Stimulus::Kind::noise) == 8);

enum class Effect : std::uint8_t {
  end,
  send,
  broadcast,
  send_to,
  halt,
  output,
  timer,
  cancel,
  sleep,
  busy,
  invoke,
  respond,
};

/// In a request for turns, whose kind then says whether Python has messages to unpack.
void write_message(marshal::Writer& out, const Message& message) {
  if (!python_values::write_message(out, message)) return;
  marshal::Reader request(out.written());
  request.expect(Tag::tuple);
  request.count();
  request.expect(Tag::integer);
  constexpr std::size_t place_of_kind = 5;
  if (const auto kind = request.integer(); kind >= outputs_request) {
    out.recount(place_of_kind, static_cast<std::uint32_t>(kind + with_classes));
  }
}

/// Two items: the port or the sender, and the message, the timer or the new link.
void write_details(marshal::Writer& out, const Local& local, const Stimulus& stimulus) {
  out.natural(stimulus.kind == Stimulus::Kind::receive ? stimulus.sender : stimulus.port);
  if (stimulus.kind != Stimulus::Kind::link_up) return write_message(out, stimulus.message);
  out.open(Tag::tuple, 2);
  if (local.has_neighbour_ids()) {
    out.natural(local.neighbour_id(stimulus.port));
  } else {
    out.tag(Tag::none);
  }
  out.number(local.weight(stimulus.port));
}

/// What was sent to the vertex's identifier, and its notices; or None in most runs.
void write_extras(marshal::Writer& out, const RunSetup& setup, const Round& round) {
  std::span<const Stimulus> notices;
  if (round.extras() != nullptr) notices = round.extras()->notices;
  if (!setup.problem->reach_all && !setup.problem->has_noise() && notices.empty()) {
    out.tag(Tag::none);
    return;
  }
  out.open(Tag::tuple, 2).open(Tag::list, round.received().size());
  for (const Addressed& letter : round.received()) {
    write_message(out.open(Tag::tuple, 2).natural(letter.id), letter.message);
  }
  out.open(Tag::list, notices.size());
  for (const Stimulus& notice : notices) {
    out.open(Tag::tuple, 3).natural(static_cast<unsigned>(notice.kind));
    write_details(out, Local(setup, round.index()), notice);
  }
}

void act_in_style(Effect effect, marshal::Reader& in, Round& round) {
  if (effect != Effect::sleep) marshal::Reader::refuse();
  round.sleep_until(
      static_cast<std::uint32_t>(std::min<std::uint64_t>(in.natural(), Round::no_round)));
}

void act_in_style(Effect effect, marshal::Reader& in, Reaction& reaction) {
  if (effect == Effect::cancel) return reaction.cancel_timer(read_message(in));
  if (effect != Effect::timer) marshal::Reader::refuse();
  in.expect(Tag::real);
  const std::chrono::duration<double> delay(in.real());
  reaction.set_timer(std::chrono::round<Duration>(delay), read_message(in));
}

void note_operation(Effect effect, marshal::Reader& in, Turn& turn) {
  const std::uint64_t number = in.natural();
  const auto read_value = [&] { return python_values::read_output(in, answers::value_of); };
  if (effect == Effect::respond) return turn.respond(number, read_value());
  in.expect(Tag::text);
  std::string name(in.text());
  std::vector<Output> arguments;
  for (std::uint64_t left = in.natural(); left > 0; --left) arguments.push_back(read_value());
  turn.invoke_as(number, std::move(name), std::move(arguments));
}

template <class AnyTurn>
std::optional<Output> act_in(marshal::Reader& in, AnyTurn& turn, python_values::LongLists& lists) {
  std::optional<Output> output;
  while (true) {
    in.expect(Tag::integer);
    const auto effect = static_cast<Effect>(in.integer());
    if (effect == Effect::end) return output;
    if (effect == Effect::send) {
      const auto port = static_cast<Port>(in.natural());
      turn.send(port, read_message(in));
    } else if (effect == Effect::broadcast) {
      if (const Message message = read_message(in)) turn.broadcast(message);
    } else if (effect == Effect::send_to) {
      const std::uint64_t id = in.natural();
      turn.send_to(id, read_message(in));
    } else if (effect == Effect::halt) {
      turn.halt();
    } else if (effect == Effect::busy) {
      turn.busy(Duration(static_cast<Duration::rep>(in.natural())));
    } else if (effect == Effect::output) {
      output = lists.read_output(in, turn.index());
    } else if (effect == Effect::invoke || effect == Effect::respond) {
      note_operation(effect, in, turn);
    } else {
      act_in_style(effect, in, turn);
    }
  }
}

}  // namespace

void write_steps(marshal::Writer& out, const RunSetup& setup, std::span<const Round> rounds) {
  out.open(Tag::tuple, 2).integer(steps_request).open(Tag::list, rounds.size());
  for (const Round& round : rounds) {
    out.open(Tag::tuple, 4).natural(round.index()).natural(round.number());
    out.open(Tag::list, round.degree());
    for (const Message& message : round.inbox()) write_message(out, message);
    write_extras(out, setup, round);
  }
}

void write_event(marshal::Writer& out, const RunSetup& setup, const Reaction& reaction,
                 const Stimulus& stimulus) {
  out.open(Tag::tuple, 6).natural(static_cast<unsigned>(stimulus.kind)).natural(reaction.index());
  out.real(std::chrono::duration<double>(reaction.now()).count()).natural(reaction.round());
  write_details(out, Local(setup, reaction.index()), stimulus);
}

void write_outputs_query(marshal::Writer& out, std::span<const Vertex> vertices) {
  out.open(Tag::tuple, 2).integer(outputs_request).open(Tag::list, vertices.size());
  for (const Vertex vertex : vertices) out.natural(vertex);
}

void write_changes(marshal::Writer& out, const Scene& scene) {
  out.open(Tag::tuple, 2).number(scene.now).open(Tag::list, scene.changed.size());
  for (const Vertex vertex : scene.changed) {
    out.open(Tag::tuple, 2).natural(vertex);
    if (const auto* number = std::get_if<std::int64_t>(&scene.outputs[vertex])) {
      out.integer(*number);
    } else if (const auto typed = python_values::typed_text(scene.outputs[vertex]);
               !typed.empty()) {
      out.open(Tag::tuple, 1).string(typed);
    } else {
      out.string(to_json_text(scene.outputs[vertex]));
    }
  }
}

Answer::Answer(std::string_view answer, python_values::LongLists& lists)
    : in_(answer), lists_(lists) {
  in_.expect(Tag::list);
  in_.count();
}

std::optional<Output> Answer::act(Round& round) {
  return act_in(in_, round, lists_);
}

std::optional<Output> Answer::act(Reaction& reaction) {
  return act_in(in_, reaction, lists_);
}

Output Answer::output() {
  return python_values::read_output(in_);
}

}  // namespace locus::python_turns
