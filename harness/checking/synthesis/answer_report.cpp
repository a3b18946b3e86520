#include "locus/harness/checking/synthesis/answer_report.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <tuple>
#include <vector>

#include "locus/harness/inputs/port_settings.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"

namespace locus::synthesis {
namespace {

std::string checker_for(const ModelParameters& model) {
  switch (model.family) {
    case Family::coloring:
      return fmt::format("coloring:q={}", model.q);
    case Family::hardcore:
      return "independent-set";
    case Family::vertex_cover:
      return "vertex-cover";
    case Family::dominating_set:
      return "dominating-set";
    case Family::maximal_independent_set:
      return "mis";
    case Family::matching:
    case Family::perfect_matching:
      return "matching";
    default:
      return "";
  }
}

/// A to Z, then AA and on.
std::string letters(std::size_t number) {
  return (number < 26 ? "" : letters(number / 26 - 1)) + static_cast<char>('A' + number % 26);
}

using ViewNames = std::map<Word, std::string>;

Json instance_json(const Question& question, const Labelling& labelling, Views& views,
                   ViewNames& names) {
  const Graph& graph = labelling.arena->graph;
  const Problem problem{.graph = &graph, .arc_ports = labelling.ports};
  std::string options = fmt::format(
      "--graph {} --ids {} --neighbour-ids no --root none", shell_word(labelling.arena->source),
      question.id_range ? fmt::format("{}", fmt::join(labelling.ids, ",")) : "none");
  if (question.is_oriented) {
    options += " --orient ring";
  } else {
    for (const std::string& row : ports_as_options(problem))
      options += " --ports-of " + shell_word(row);
  }
  Json item{{"graph", labelling.arena->source},
            {"options", options},
            {"ids", question.id_range ? Json(labelling.ids) : Json()}};
  for (Vertex v = 0; const Word view : views.look(labelling)) {
    item["names"].push_back(graph.name(v));
    item["views"].push_back(names.try_emplace(view, letters(names.size())).first->second);
    Json& ends = item["ports"].emplace_back(Json::array());
    for (const PortEnd& end : problem.port_table(v++)) ends.push_back(graph.head(end.arc));
  }
  return item;
}

constexpr const char* python_class = R"(
class Synthesized(Vertex):
    def step(self, inbox):
        ports = {ports}
        if self.round == 0:
            known = ({id}, self.degree)
        else:
            known = (self.view, *(inbox[port] for port in ports))
        if known not in VIEWS:
            raise ValueError("the table lacks this view; it is for {range}"
                             "the graphs at the top of the file")
        self.view = VIEWS[known]
        if self.round == {rounds}:
            self.output = {output}
            self.halt()
        else:
            for number, port in enumerate(ports):
                self.send(port, (number, self.view))
)";

}  // namespace

std::string terms_of(const Question& question, std::optional<Word> id_range) {
  return fmt::format("in {}, {}{}", counted(question.rounds, "round"),
                     id_range ? "with " + counted(*id_range, "identifier") : "without identifiers",
                     question.is_oriented ? ", on an oriented ring" : "");
}

std::string run_options(const Question& question) {
  const std::string checker = checker_for(question.model.parameters);
  return fmt::format("--graph {} --ids {}{}{}", shell_word(question.arenas[0].source),
                     question.id_range ? "sequential" : "none",
                     question.is_oriented ? " --orient ring" : "",
                     checker.empty() ? "" : " --check " + checker);
}

std::string python_for(const Question& question, const Answer& answer) {
  std::string text = fmt::format(
      "\"\"\"An algorithm that locus synthesize has found.\"\"\"\nfrom locus import Vertex\n\n"
      "# It finds {} {}, on:\n",
      printable(question.model.description), terms_of(question, question.id_range));
  for (const Arena& arena : question.arenas)
    text += fmt::format("#   {}\n", printable(arena.source));
  text +=
      "\n# A number for all that a vertex may know. At first that is its identifier and its "
      "degree. Then it\n"
      "# is its last number, and from each neighbour that one's port and last number.\nVIEWS = {\n";
  const WordTable& table = answer.views.table();
  std::string outputs;
  for (Word view = 0; view < table.size(); ++view) {
    const Words words = table[view];
    if (words[0] == no_word) {
      text += fmt::format("    ({}, {}", question.id_range ? std::to_string(words[1]) : "None",
                          words[2]);
    } else {
      text += fmt::format("    ({}{}", words[0], words.size() == 1 ? "," : "");
      for (std::size_t i = 1; i < words.size(); i += 2)
        text += fmt::format(", ({}, {})", words[i], words[i + 1]);
    }
    text += fmt::format("): {},\n", view);
    if (const auto& output = answer.outputs[view])
      outputs += fmt::format("    {}: {},\n", view, *output);
  }
  return text + "}\nOUTPUTS = {\n" + outputs + "}\n\n" +
         fmt::format(
             python_class,
             fmt::arg("ports", question.is_oriented ? "[self.next, self.previous]" : "self.ports"),
             fmt::arg("id", question.id_range ? "self.id" : "None"),
             fmt::arg("range", question.id_range
                                   ? fmt::format("--ids below {}, and ", *question.id_range)
                                   : ""),
             fmt::arg("rounds", question.rounds),
             fmt::arg("output", question.is_matching() ? "[-1, *ports][OUTPUTS[self.view]]"
                                                       : "OUTPUTS[self.view]"));
}

void report_example(Report& report, const Question& question, Answer& answer) {
  const Arena& arena = question.arenas[0];
  Labelling labelling{&arena, std::vector<Word>(arena.graph.vertex_count()), arena.ports};
  if (question.id_range) std::iota(labelling.ids.begin(), labelling.ids.end(), 0);
  ViewNames names;
  Json item = instance_json(question, labelling, answer.views, names);
  for (const Word view : answer.views.look(labelling))
    item["outputs"].push_back(std::int64_t{answer.outputs.at(view).value()} -
                              (question.is_matching() ? 1 : 0));
  report.json()["example"] = std::move(item);
}

void report_witness(Report& report, const Question& question, Answer& answer) {
  constexpr std::size_t most_shown = 6;
  std::vector<Labelling>& labellings = answer.witness.labellings;
  std::ranges::stable_sort(labellings, {},
                           [](const Labelling& it) { return std::tie(it.arena, it.ids); });
  ViewNames names;
  Json list = Json::array();
  std::string text =
      fmt::format("no algorithm solves {}, since equal views give equal outputs",
                  labellings.size() == 1
                      ? "this instance"
                      : fmt::format("all of these {}", counted(labellings.size(), "instance")));
  for (const Labelling& labelling : labellings) {
    const Json& item = list.emplace_back(instance_json(question, labelling, answer.views, names));
    if (list.size() > most_shown) continue;
    text += fmt::format("\nviews {}  with {}",
                        shortened(join(item["views"].get<std::vector<std::string>>(), " "), 80),
                        shortened(item["options"].get<std::string>()));
  }
  if (list.size() > most_shown) text += "\n... --json lists all, and --report draws them";
  report.json()["witness"] = std::move(list);
  report.set_flag("witness_minimal", answer.witness.is_minimal);
  report.line("witness", text);
}

}  // namespace locus::synthesis
