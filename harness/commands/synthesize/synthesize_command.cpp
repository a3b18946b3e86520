#include <fmt/core.h>
#include <memory>

#include "locus/harness/checking/explore/request.hpp"
#include "locus/harness/checking/synthesis/answer_report.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/models/gibbs/model_source.hpp"

namespace locus {
namespace {

using synthesis::Question;

NamedModel read_problem_model(Settings& settings) {
  if (names_model_file(settings.required_text("model"), settings.environment.input))
    settings.fail("model", "a UAI file is its own network; name a model that any graph can have");
  NamedModel model = *settings.read("model", parse_named_model);
  const Family family = model.parameters.family;
  if (family == Family::spanning_tree)
    settings.fail("model", "spanning-tree is no product of local factors");
  if (family == Family::list_coloring || !model.lambda_attribute.empty())
    settings.fail(
        "model",
        "a vertex would need an input, and starts only with its identifier, degree and ports");
  return model;
}

void read_ids(Settings& settings, Question& question) {
  const bool is_anonymous = settings.choice("ids", {"none"}).has_value();
  question.id_range = settings.count("id-range", 1, 100'000'000);
  if (is_anonymous == question.id_range.has_value())
    throw InputError("give either --id-range K or --ids none");
}

void execute_synthesis(const std::shared_ptr<const Question>& asked, const OutputPath& out,
                       Report& report, Monitor& monitor) {
  const Question& question = *asked;
  std::optional<OutputFile> file = open_if_wanted(out);
  report.set_null("possible");
  report.set_count("rounds", question.rounds);
  report.line("question", fmt::format("{} {}", question.model.description,
                                      terms_of(question, question.id_range)));
  synthesis::Answer answer = synthesize(question, monitor);
  report.set_count("views", answer.view_count);
  report.set_count("constraints", answer.constraint_count);
  if (answer.id_range) report.set_count("id_range", *answer.id_range);
  report.line("size", counted(answer.view_count, "view") + " and " +
                          counted(answer.constraint_count, "constraint"));
  if (!answer.is_possible) {
    return report.fail(ExitStatus::cannot_be_met, "--budget ran out before there was an answer");
  }
  report.set_flag("possible", *answer.is_possible);
  if (*answer.is_possible) {
    report.line("result",
                file ? "there is an algorithm" : "there is an algorithm; --out FILE.py saves it");
    report_example(report, question, answer);
    if (!file) return;
    file->write(python_for(question, answer));
    file->commit();
    report.set_text("out", file->path());
    return report.line("run", fmt::format("locus run --protocol {} {}", shell_word(file->path()),
                                          run_options(question)));
  }
  report.line("result", answer.id_range == question.id_range
                            ? "there is no algorithm"
                            : "there is no algorithm, even for " +
                                  counted(answer.id_range.value_or(0), "identifier"));
  report.set_null("witness");
  if (answer.witness.labellings.empty()) {
    report.note("--budget ran out before there was a witness");
  } else {
    report_witness(report, question, answer);
  }
  report.fail(ExitStatus::check_failed,
              "no algorithm does it " + terms_of(question, question.id_range));
}

Job prepare_synthesis(Settings& settings, Report& report, Monitor& monitor) {
  auto question = std::make_shared<Question>();
  question->model = read_problem_model(settings);
  settings.required_text("rounds");
  question->rounds = static_cast<std::uint32_t>(*settings.count("rounds", 0, 1000));
  read_ids(settings, *question);
  question->is_oriented = settings.choice("orient", {"ring"}).has_value();
  question->budget = settings.duration("budget").value_or(exploring::default_budget);
  question->memory = settings.size("memory").value_or(exploring::default_memory);

  const auto add = [&](Graph graph, std::string source) {
    monitor.check();
    if (question->id_range && *question->id_range < graph.vertex_count())
      settings.fail("id-range", fmt::format("is too small for {}",
                                            counted(graph.vertex_count(), "vertex", "vertices")));
    question->add_graph(std::move(graph), std::move(source), settings.environment.input);
  };
  std::vector<std::string> codes;
  Graph first = read_graphs(settings, codes, report, monitor);
  if (codes.empty()) add(std::move(first), settings.required_text("graph"));
  for (const std::string& code : codes) add(load_graph("graph6:" + code), "graph6:" + code);
  return std::bind_front(execute_synthesis, std::move(question),
                         read_output(settings, "out", ".py"));
}

}  // namespace

Command synthesize_command() {
  return {.name = "synthesize",
          .summary = "find a local algorithm for a problem, or show that there is none",
          .options = {"Graph", "model", "Synthesis", "ids", "orient", "Limits", "out", "report"},
          .prepare = prepare_synthesis,
          .notes =
              "The algorithm must find a feasible state of the model under every numbering of the "
              "ports.\n"
              "--graph may be a graph6 file of many graphs. Give --id-range, or --ids none.\n\n"
              "Examples:\n"
              "  locus synthesize --graph cycle:4 --orient ring --model coloring:q=3 --rounds 1 "
              "--id-range 6\n"
              "  locus synthesize --graph cycle:6 --model maximal-independent-set --rounds 5 --ids "
              "none",
          .has_page = true};
}

}  // namespace locus
