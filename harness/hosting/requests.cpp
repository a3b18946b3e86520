#include "locus/harness/hosting/requests.hpp"

#include <fmt/format.h>
#include <functional>

#include "locus/harness/hosting/payload.hpp"
#include "locus/harness/hosting/python_values.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/interface/share.hpp"

namespace locus::requests {
namespace {

/// A JSON list of item(0) … item(count − 1), which give text or numbers.
template <class Item>
std::string list_of(std::size_t count, const Item& item) {
  std::string text = "[";
  for (std::uint32_t i = 0; i < count; ++i) text += fmt::format("{}{}", i > 0 ? "," : "", item(i));
  return text + ']';
}

std::string params_of(const Problem& problem) {
  std::vector<std::string> members;
  members.reserve(problem.params.size());
  for (const auto& [key, value] : problem.params) {
    members.push_back(json_string(key) + ':' + json_string(value));
  }
  return '{' + join(members, ",") + '}';
}

/// The member "roles", if there are any: for each, what `member` makes of each of its vertices.
template <class Member>
std::string roles_of(const Problem& problem, const Member& member) {
  std::vector<std::string> lists;
  lists.reserve(problem.roles.size());
  for (const ProtocolRole& role : problem.roles) {
    lists.push_back(json_string(role.name) + ':' + list_of(role.last - role.first, [&](Vertex i) {
                      return member(role.first + i);
                    }));
  }
  return lists.empty() ? "" : R"(,"roles":{)" + join(lists, ",") + '}';
}

std::string id_of(const Local& local) {
  return local.has_id() ? std::to_string(local.id()) : "null";
}

std::string iterations_of(const Problem& problem) {
  return problem.iterations ? std::to_string(*problem.iterations) : "null";
}

std::string weights_of(const Local& local) {
  return list_of(local.degree(), [&](Port port) { return local.weight(port); });
}

std::string neighbour_ids_of(const Local& local) {
  if (!local.has_neighbour_ids()) return "null";
  return list_of(local.degree(), [&](Port port) { return local.neighbour_id(port); });
}

/// The members of a list of the numbers below `count` that are `chosen`.
template <class Chosen>
std::string numbers_where(std::uint32_t count, const Chosen& chosen) {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (chosen(i)) numbers.push_back(i);
  }
  return list_of(numbers.size(), [&](std::size_t i) { return numbers[i]; });
}

/// The members that say what a stimulus is, for a request or a notice.
void append_stimulus(std::string& out, const Local& local, const Stimulus& stimulus) {
  using enum Stimulus::Kind;
  if (stimulus.kind == message || stimulus.kind == link_up || stimulus.kind == link_down) {
    out += fmt::format(R"(,"port":{})", stimulus.port);
  }
  if (stimulus.kind == link_up) {
    out += fmt::format(
        R"(,"id":{},"weight":{})",
        local.has_neighbour_ids() ? std::to_string(local.neighbour_id(stimulus.port)) : "null",
        local.weight(stimulus.port));
  }
  if (stimulus.kind == receive) out += fmt::format(R"(,"sender":{})", stimulus.sender);
  if (stimulus.kind == message || stimulus.kind == receive || stimulus.kind == timer) {
    decode_payload(stimulus.message,
                   out += stimulus.kind == timer ? R"(,"timer":)" : R"(,"message":)");
  }
}

std::string entries_of(const Table& table) {
  return list_of(table.entry_count(), [&](std::size_t entry) { return table.relative(entry); });
}

std::string factor_of(const Share::Term& term) {
  const Table& table = *term.table;
  const std::string scope = list_of(term.scope.size(), [&](std::size_t position) {
    return term.scope[position] == Share::self ? -1 : std::int64_t{term.scope[position]};
  });
  if (table.kind() == Table::Kind::agreement) {
    return fmt::format(R"({{"scope":{},"equal":{},"unequal":{}}})", scope, table.relative(1),
                       table.relative(0));
  }
  if (table.kind() == Table::Kind::count) {
    return fmt::format(R"({{"scope":{},"fewest_ones":{},"most_ones":{}}})", scope,
                       table.fewest_ones(), table.most_ones());
  }
  const auto domain = [&](std::uint32_t position) { return table.domain(position); };
  return fmt::format(R"({{"scope":{},"shape":{},"table":{}}})", scope,
                     list_of(table.arity(), domain), entries_of(table));
}

std::string model_of(const Share& share) {
  return fmt::format(
      R"({{"weights":{},"start":{},"factors":{}}})", entries_of(*share.unary), share.start,
      list_of(share.factors.size(), [&](std::size_t i) { return factor_of(share.factors[i]); }));
}

void append_typed_outputs(std::string& out, const Scene& scene, News news) {
  std::vector<std::string> pairs;
  const std::size_t count = news == News::all ? scene.outputs.size() : scene.changed.size();
  for (Vertex i = 0; i < count; ++i) {
    const Vertex v = news == News::all ? i : scene.changed[i];
    const std::string_view text = python_values::typed_text(scene.outputs[v]);
    if (!text.empty()) pairs.push_back(fmt::format("[{},{}]", v, json_string(text)));
  }
  if (!pairs.empty()) out += R"(,"typed":[)" + join(pairs, ",") + ']';
}

/// The links and standings of all vertices, or of those in the request's "changed".
void append_network(std::string& out, const Scene& scene, News news) {
  const std::size_t count = news == News::all ? scene.outputs.size() : scene.changed.size();
  const auto vertex = [&](Vertex i) { return news == News::all ? i : scene.changed[i]; };
  const auto each = [&](const auto& field) {
    return list_of(count, [&](Vertex i) { return field(Local(scene.run, vertex(i))); });
  };
  const auto those = [&](bool Standing::* state) {
    return numbers_where(count, [&](Vertex i) { return scene.standing(vertex(i)).*state; });
  };
  const auto ends_of = [&](const Local& v) {
    return list_of(v.degree(), [&](Port port) {
      const std::optional<Vertex> neighbour = scene.neighbour(v.index(), port);
      return neighbour ? std::to_string(*neighbour) : "null";
    });
  };
  // The last four list places in the first two.
  out += fmt::format(
      R"(,"network":{{"ports":{},"weights":{},"stopped":{},"down":{},"byzantine":{},"absent":{}}})",
      each(ends_of), each(weights_of), those(&Standing::stopped), those(&Standing::down),
      those(&Standing::byzantine), those(&Standing::absent));
}

}  // namespace

std::string written_share(const RunSetup& setup, Vertex vertex) {
  const Shares* shares = setup.problem->shares;
  if (const auto* written = dynamic_cast<const WrittenShares*>(shares))
    return written->texts[vertex];
  return shares != nullptr ? model_of(Local(setup, vertex).share()) : "null";
}

void run(std::string& out, const RunSetup& setup, const std::optional<Falls>& falls) {
  const Local any(setup, 0);
  std::vector<std::string> lists;
  for (const auto& [vertex, given] : falls.value_or(Falls()))
    lists.push_back(fmt::format(R"("{}":[{}])", vertex, fmt::join(given, ",")));
  out += fmt::format(
      R"({{"type":"run","max_vertices":{},"max_degree":{},"id_bound":{},"iterations":{},)"
      R"("params":{},"reach_all":{},"watched":{}{}{}{}}})"
      "\n",
      any.max_vertices(), any.max_degree(), any.id_bound(), iterations_of(*setup.problem),
      params_of(*setup.problem), setup.problem->reach_all, setup.watched,
      roles_of(*setup.problem, [&](Vertex v) { return id_of(Local(setup, v)); }),
      setup.problem->has_noise() ? R"(,"noise":true)" : "",
      falls ? R"(,"falls":{)" + join(lists, ",") + '}' : "");
}

void falls(std::string& out, Vertex vertex, std::span<const std::uint32_t> given) {
  out += fmt::format("{{\"type\":\"falls\",\"vertex\":{},\"falls\":[{}]}}\n", vertex,
                     fmt::join(given, ","));
}

void create(std::string& out, const RunSetup& setup, Vertex vertex, bool again) {
  const Local local(setup, vertex);
  // 53 bits, so that a language whose numbers are doubles reads the seed exactly.
  const std::uint64_t seed = local.stream().at(0).bits() >> 11U;
  out += fmt::format(
      R"({{"type":"create","vertex":{},"name":{},"id":{},"degree":{},"root":{},"input":{},)"
      R"("weights":{},"seed":{},"model":{},"neighbour_ids":{})",
      vertex, json_string(setup.problem->graph->name(vertex)), id_of(local), local.degree(),
      local.is_root(), json_string(local.input()), weights_of(local), seed,
      written_share(setup, vertex), neighbour_ids_of(local));
  if (!local.role().empty()) out += R"(,"role":)" + json_string(local.role());
  if (local.is_oriented()) out += fmt::format(R"(,"next":{})", local.next());
  if (setup.ports != nullptr) {
    out += R"(,"ports":)" +
           numbers_where(local.degree(), [&](Port port) { return local.is_up(port); });
  }
  out += again ? ",\"amnesia\":true}\n" : "}\n";
}

void step(std::string& out, const RunSetup& setup, const Round& round) {
  out += fmt::format(R"({{"type":"step","vertex":{},"round":{},"inbox":[)", round.index(),
                     round.number());
  for (Port port = 0; port < round.degree(); ++port) {
    if (port > 0) out += ',';
    decode_payload(round.inbox()[port], out);
  }
  out += ']';
  if (setup.problem->reach_all) {
    out += R"(,"received":)" + list_of(round.received().size(), [&](std::size_t i) {
             std::string pair = fmt::format("[{},", round.received()[i].id);
             decode_payload(round.received()[i].message, pair);
             return pair + ']';
           });
  }
  if (round.extras() != nullptr && !round.extras()->notices.empty()) {
    const std::span<const Stimulus> notices = round.extras()->notices;
    out += R"(,"notices":)" + list_of(notices.size(), [&](std::size_t i) {
             std::string notice = fmt::format(R"({{"type":"{}")", name_of(notices[i].kind));
             append_stimulus(notice, Local(setup, round.index()), notices[i]);
             return notice + '}';
           });
  }
  out += "}\n";
}

void event(std::string& out, const RunSetup& setup, const Reaction& reaction,
           const Stimulus& stimulus) {
  out += fmt::format(R"({{"type":"{}","vertex":{},"now":{},"round":{})", name_of(stimulus.kind),
                     reaction.index(), std::chrono::duration<double>(reaction.now()).count(),
                     reaction.round());
  append_stimulus(out, Local(setup, reaction.index()), stimulus);
  out += "}\n";
}

void query(std::string& out, const char* type, Vertex vertex) {
  out += fmt::format("{{\"type\":\"{}\",\"vertex\":{}}}\n", type, vertex);
}

void scene(std::string& out, const char* type, const Scene& scene, News news, bool watches_clock,
           bool is_python) {
  const Graph& graph = scene.graph();
  const auto each = [&](const auto& field) {
    return list_of(graph.vertex_count(), [&](Vertex v) { return field(Local(scene.run, v)); });
  };
  out += fmt::format(R"({{"type":"{}","now":{})", type, scene.now);
  if (news == News::all) {
    if (watches_clock) out += R"(,"watch_clock":true)";
    out += fmt::format(
        R"(,"outputs":{},"problem":{{"names":{},"ids":{},"is_root":{},"inputs":{},"params":{},)"
        R"("iterations":{}{}}})",
        each([&](const Local& v) { return to_json_text(scene.outputs[v.index()]); }),
        each([&](const Local& v) { return json_string(graph.name(v.index())); }), each(id_of),
        each([](const Local& v) { return v.is_root(); }),
        each([](const Local& v) { return json_string(v.input()); }), params_of(*scene.run.problem),
        iterations_of(*scene.run.problem), roles_of(*scene.run.problem, std::identity()));
  } else {
    out += R"(,"changed":)" + list_of(scene.changed.size(), [&](std::size_t i) {
             return fmt::format("[{},{}]", scene.changed[i],
                                to_json_text(scene.outputs[scene.changed[i]]));
           });
  }
  if (is_python) append_typed_outputs(out, scene, news);
  if (news != News::outputs) append_network(out, scene, news);
  out += "}\n";
}

}  // namespace locus::requests
