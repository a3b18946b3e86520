#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/answers.hpp"
#include "locus/harness/hosting/comparable_states.hpp"
#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/hosting/idle_children.hpp"
#include "locus/harness/hosting/needs.hpp"
#include "locus/harness/hosting/payload.hpp"
#include "locus/harness/hosting/python_turns.hpp"
#include "locus/harness/hosting/requests.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using answers::flag;
using answers::member;
using nlohmann::json;

/// Runs each Program in a child of its own, and keeps for later runs those that can be reused.
class HostedProtocol final : public Protocol, public DeclaredNeeds, public HasChildren {
 public:
  explicit HostedProtocol(const UserCode& code) : code_(code), children_(code, "protocol") {
    const json hello = children_.greet_first();
    const json& style = member(hello, "style");
    if (style != "rounds" && style != "events")
      answers::refuse("style", R"("rounds" or "events")", style);
    if (style == "events") {
      style_ = flag(hello, "must_halt") ? Style::events_until_halt : Style::events;
    }
    reusable_ = flag(hello, "reusable");
    describes_ = flag(hello, "describes");
    using enum Stimulus::Kind;
    for (const auto kind : {receive, link_up, link_down, corrupt}) {
      if (!answers::lists(hello, "handles", name_of(kind))) unhandled_.push_back(kind);
    }
    if (const json& words = member(hello, "runtime"); words.is_string()) runtime_ = words;
    is_sequential_ = answers::lists(hello, "handles", "waiting");
    for (const std::string& role : code.roles) {
      if (answers::lists(hello, "lasting_roles", role.c_str())) lasting_roles.push_back(role);
    }
    if (hello.contains("needs")) needs = parse_needs(hello["needs"]);
  }

  std::string name() const override { return printable(code_.name); }
  std::string runtime() const override { return runtime_; }
  Style style() const override { return style_; }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override;
  Message forge(const Message& honest, Random& random) const override {
    return forge_payload(honest, random);
  }
  std::string describe(const Message& message) const override { return describe_payload(message); }

  std::string describe_timer(const Message& timer) const override {
    return timer ? describe_payload(timer) : "null";
  }
  Message lie(const Message& honest, std::span<const Message> heard,
              Random& random) const override {
    return lying_payload(honest, heard, random);
  }
  bool is_corruptible() const override { return handles(Stimulus::Kind::corrupt); }

  bool handles(Stimulus::Kind kind) const { return std::ranges::count(unhandled_, kind) == 0; }
  bool is_python() const { return code_.kind() == UserCode::Kind::python; }
  bool is_sequential() const { return is_sequential_; }
  bool describes() const { return describes_; }
  const std::optional<Falls>& falls() const { return code_.falls; }
  bool hosts(Vertex vertex) const { return !code_.hosts || code_.hosts(vertex); }

  IdleChildren& children() const override { return children_; }
  std::unique_ptr<Conversation> borrow() const { return children_.borrow(); }
  void give_back(std::unique_ptr<Conversation> child) const {
    if (reusable_) children_.give_back(std::move(child));
  }

 private:
  UserCode code_;
  Style style_ = Style::rounds;
  bool reusable_ = false;
  bool describes_ = false;
  bool is_sequential_ = false;
  std::vector<Stimulus::Kind> unhandled_;
  std::string runtime_;
  mutable IdleChildren children_;
};

class HostedProgram final : public Program, public SequentialProgram, public ComparableStates {
 public:
  HostedProgram(const HostedProtocol& protocol, const RunSetup& setup)
      : protocol_(protocol),
        is_python_(protocol.is_python()),
        setup_(setup),
        first_(setup.first),
        outputs_(setup.last - setup.first),
        owed_(outputs_.size()) {
    if (outputs_.empty()) return;
    converse([&] {
      child_ = protocol.borrow();
      requests::run(child_->ask(), setup, protocol.falls());
      child_->answer({});
      for (Vertex start = setup.first; start < setup.last; start += batch_size) {
        setup.check_cancelled();
        const auto batch = batch_from(start, [&](Vertex v) {
          return protocol.hosts(v) && (setup.only == nullptr || (*setup.only)[v]);
        });
        for (const Vertex v : batch) requests::create(child_->ask(), setup, v, false);
        for (const Vertex v : batch) answer_of(v, {"vertex", "output", "output_later"});
      }
    });
  }
  ~HostedProgram() override { protocol_.give_back(std::move(child_)); }

  void step(std::span<Round> rounds) override {
    converse([&] {
      if (is_python_) return step_python(rounds);
      for (const Round& round : rounds) requests::step(child_->ask(), setup_, round);
      for (Round& round : rounds) {
        answers::act(
            answer_of(round.index(), {"vertex", "send", "broadcast", "send_to", "halt", "sleep",
                                      "output", "output_later", "busy", "invoke", "respond"}),
            round);
      }
    });
  }

  void react(const Stimulus& stimulus, Reaction& reaction) override {
    if (!protocol_.handles(stimulus.kind)) {
      if (stimulus.kind != Stimulus::Kind::receive) return;
      throw ProtocolFailure(
          reaction.index(),
          R"(an addressed message came, and the answer to hello did not list "receive" under "handles")");
    }
    converse([&] {
      if (is_python_) {
        python_turns::write_event(child_->compose(), setup_, reaction, stimulus);
        return note(reaction.index(), python_answer(reaction.index()).act(reaction));
      }
      requests::event(child_->ask(), setup_, reaction, stimulus);
      answers::act(answer_of(reaction.index(),
                             {"vertex", "send", "broadcast", "send_to", "halt", "output",
                              "output_later", "timers", "cancel", "busy", "invoke", "respond"}),
                   reaction);
    });
  }

  void restart(Vertex vertex) override { create_anew(vertex, true); }

  Output output(Vertex vertex) override {
    Output value;
    converse([&] {
      if (owed_[vertex - first_]) {
        fetch_outputs(batch_from(vertex, [&](Vertex v) -> bool { return owed_[v - first_]; }));
      }
      value = outputs_[vertex - first_];
    });
    return value;
  }

  std::string describe(Vertex vertex) override {
    return protocol_.describes() ? words_about(vertex, "describe", "state") : "";
  }

  std::string waiting_line(Vertex vertex) override {
    return protocol_.is_sequential() ? words_about(vertex, "waiting", "line") : "";
  }

  std::optional<StateDigest> digest(Vertex vertex) override {
    std::optional<StateDigest> state;
    if (!is_python_) return state;
    converse([&] {
      requests::query(child_->ask(), "digest", vertex);
      const json answer =
          answer_of(vertex, {"vertex", "digest", "coins", "clock", "ids", "tosses", "rounds"});
      state = {answer.value("digest", ""), flag(answer, "coins"), flag(answer, "clock"),
               flag(answer, "ids")};
      for (const json& toss : member(answer, "tosses")) {
        state->tosses.push_back(
            toss.is_array() ? Toss{static_cast<std::uint32_t>(toss.size()), toss} : Toss{toss});
      }
      if (const json& rounds = member(answer, "rounds"); rounds.is_array())
        state->rounds = {rounds.at(0), rounds.at(1)};
    });
    return state;
  }

  bool renew(Vertex vertex) override {
    if (is_python_) create_anew(vertex, false);
    return is_python_;
  }

  void give_falls(Vertex vertex, std::span<const std::uint32_t> falls) override {
    converse([&] {
      requests::falls(child_->ask(), vertex, falls);
      answer_of(vertex, {"vertex"});
    });
  }

  void watch_rounds() override {
    converse([&] {
      child_->ask() += "{\"type\":\"watch_rounds\"}\n";
      child_->answer({});
    });
  }

 private:
  static constexpr Vertex batch_size = 256;

  std::string words_about(Vertex vertex, const char* type, const char* key) {
    std::string words;
    converse([&] {
      requests::query(child_->ask(), type, vertex);
      const json answer = answer_of(vertex, {"vertex", key});
      const json& given = member(answer, key);
      words = given.is_string() ? given.get<std::string>() : given.dump();
    });
    return words;
  }

  void create_anew(Vertex vertex, bool keeps_stable) {
    converse([&] {
      outputs_[vertex - first_] = {};
      owed_[vertex - first_] = false;
      requests::create(child_->ask(), setup_, vertex, keeps_stable);
      answer_of(vertex, {"vertex", "output", "output_later"});
    });
  }

  template <class Wanted>
  std::vector<Vertex> batch_from(Vertex start, const Wanted& wanted) const {
    std::vector<Vertex> batch;
    for (Vertex v = start; v - start < batch_size && v - first_ < outputs_.size(); ++v) {
      if (wanted(v)) batch.push_back(v);
    }
    return batch;
  }

  void step_python(std::span<Round> rounds) {
    if (rounds.empty()) return;
    python_turns::write_steps(child_->compose(), setup_, rounds);
    python_turns::Answer answer = python_answer(rounds[0].index());
    for (Round& round : rounds) {
      speaker_ = round.index();
      note(round.index(), answer.act(round));
    }
  }

  void fetch_outputs(const std::vector<Vertex>& batch) {
    if (is_python_) {
      python_turns::write_outputs_query(child_->compose(), batch);
      python_turns::Answer answer = python_answer(batch[0]);
      for (const Vertex v : batch) {
        speaker_ = v;
        note(v, answer.output());
      }
      return;
    }
    for (const Vertex v : batch) requests::query(child_->ask(), "output", v);
    for (const Vertex v : batch) {
      if (!answer_of(v, {"vertex", "output"}).contains("output")) {
        throw HostFailure("the answer to output lacks \"output\"");
      }
    }
  }

  /// Sends Python the request that has been composed, which begins with this vertex.
  python_turns::Answer python_answer(Vertex vertex) {
    speaker_ = vertex;
    child_->speaker().store(vertex, std::memory_order_relaxed);
    try {
      return python_turns::Answer(child_->exchange(), long_lists_);
    } catch (const HostFailure&) {
      const Vertex last = child_->speaker();
      if (last - first_ < outputs_.size()) speaker_ = last;
      throw;
    }
  }

  void note(Vertex vertex, std::optional<Output> output) {
    // In a watched run, Python shows each output that has changed.
    if (!output && is_python_ && setup_.watched) return;
    owed_[vertex - first_] = !output;
    if (output) outputs_[vertex - first_] = std::move(*output);
  }

  /// One thread talks at a time. The first failure ends the child, and is what later callers get.
  template <class Talk>
  void converse(const Talk& talk) {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    try {
      try {
        talk();
      } catch (...) {
        blame(speaker_);
      }
    } catch (...) {
      failure_ = std::current_exception();
      child_.reset();
      throw;
    }
  }

  json answer_of(Vertex vertex, std::initializer_list<std::string_view> keys) {
    speaker_ = vertex;
    json answer = child_->answer(keys);
    if (member(answer, "vertex") != vertex) {
      throw HostFailure(fmt::format("the answer {} does not repeat the request's \"vertex\":{}",
                                    in_quotes(answer.dump()), vertex));
    }
    if (const auto value = answer.find("output"); value != answer.end()) {
      note(vertex, answers::output_of(*value));
    } else if (flag(answer, "output_later")) {
      owed_[vertex - first_] = true;
    }
    return answer;
  }

  const HostedProtocol& protocol_;
  bool is_python_;
  RunSetup setup_;
  Vertex first_;
  Vertex speaker_ = first_;
  std::vector<Output> outputs_;
  /// Whose output has to be asked for. A large one would cost too much to send at every turn.
  std::vector<bool> owed_;
  python_values::LongLists long_lists_;
  std::mutex mutex_;
  std::unique_ptr<Conversation> child_;
  std::exception_ptr failure_;
};

std::unique_ptr<Program> HostedProtocol::instantiate(const RunSetup& setup) const {
  return std::make_unique<HostedProgram>(*this, setup);
}

}  // namespace

std::shared_ptr<const Protocol> host_protocol(const UserCode& code) {
  try {
    return std::make_shared<HostedProtocol>(code);
  } catch (const HostFailure& failure) {
    using enum HostFailure::Kind;
    throw Error(failure.kind == not_started || failure.kind == misfit ? ExitStatus::bad_input
                                                                      : ExitStatus::check_failed,
                fmt::format("{}: {}", printable(code.name), failure.what()));
  }
}

}  // namespace locus
