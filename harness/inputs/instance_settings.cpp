#include "locus/harness/inputs/instance_settings.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "locus/harness/inputs/change_file.hpp"
#include "locus/harness/inputs/contacts.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph6.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/models/gibbs/model_source.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

void report_model(Report& report, const Instance& instance) {
  const Model& model = instance.model;
  report.set_text("model/description", instance.description);
  report.set_count("model/variables", model.variable_count());
  report.set_count("model/factors", model.factor_count());
  report.line("model", instance.description);
}

void report_graph_notes(Report& report, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) report.note(note);
  if (!notes.empty()) report.set_texts("graph_notes", notes);
}

bool holds_graph6(Settings& settings, const std::string& path, std::string_view text) {
  if (settings.has("format")) return settings.read("format", find_graph_format) == "graph6";
  const std::string name = lower_case(path);
  return name.ends_with(".g6") || name.ends_with(".graph6") ||
         is_graph6(trim(trim(text).substr(0, trim(text).find('\n'))));
}

}  // namespace

Instance read_instance(Settings& settings, Report& report, Monitor& monitor) {
  Instance instance = read_instance_to_sample(settings, report, monitor);
  if (instance.is_spanning_tree()) {
    throw Refusal(
        "spanning-tree is no product of local factors, so only sample, verify and count take it");
  }
  return instance;
}

Instance read_instance_to_sample(Settings& settings, Report& report, Monitor& monitor) {
  const std::string model = settings.required_text("model");
  const Conditions conditions{settings.text("evidence").value_or(""), settings.texts("pin"),
                              settings.environment.input};
  Instance instance;
  if (names_model_file(model, conditions.input)) {
    for (const char* name : {"graph", "format"}) {
      if (settings.has(name))
        settings.fail_without_effect(name, "beside a model file, which is its own network");
    }
    instance = load_uai_instance(model, conditions, monitor);
    report_graph(report, instance.graph);
  } else {
    NamedModel named = *settings.read("model", parse_named_model);
    instance =
        load_instance(read_graph(settings, report, monitor), std::move(named), conditions, monitor);
  }
  report_model(report, instance);
  if (!conditions.evidence.empty() && !instance.model.has_pins()) {
    report.note("the evidence fixes nothing: its count of observed variables is 0");
  }
  return instance;
}

EliminationOptions read_elimination_options(Settings& settings) {
  EliminationOptions options;
  options.memory = settings.size("memory").value_or(options.memory);
  if (const auto budget = settings.duration("budget")) {
    options.seconds = std::chrono::duration<double>(*budget).count();
  }
  return options;
}

std::string model_help() {
  std::string text = "Models:\n";
  for (const auto& [form, meaning] : model_usage()) {
    text += fmt::format("  {:<28} {}\n", form, meaning);
  }
  return text + fmt::format("  {:<28} a MARKOV or BAYES file; it needs no --graph\n", "FILE.uai") +
         fmt::format("  {:<28} the solutions of a DIMACS formula; likewise\n", "FILE.cnf") +
         "L and H may name attributes of the graph. ising and potts both take field=H, and\n"
         "coupling=ATTRIBUTE, which scales BETA edge by edge.\n";
}

Graph read_graph(Settings& settings, Report& report, Monitor& monitor) {
  if (!settings.has("graph") && settings.has("changes")) {
    const ChangeFile& file = read_change_file(settings, nullptr, monitor);
    Graph graph = graph_of_contacts(file);
    report_graph(report, graph);
    report_graph_notes(report, file.notes);
    return graph;
  }
  const std::string source = settings.required_text("graph");
  std::vector<std::string> notes;
  GraphOptions options{.notes = &notes, .input = settings.environment.input};
  if (is_generator(source)) {
    settings.decline("format", "on a generated graph");
  } else {
    options.format = settings.read("format", find_graph_format).value_or("");
  }
  Graph graph = load_graph(source, options, monitor);
  report_graph(report, graph);
  if (settings.has("changes"))
    std::ranges::copy(read_change_file(settings, &graph, monitor).notes, std::back_inserter(notes));
  report_graph_notes(report, notes);
  return graph;
}

Graph read_graphs(Settings& settings, std::vector<std::string>& codes, Report& report,
                  Monitor& monitor) {
  const std::string source = settings.required_text("graph");
  InputSource& input = settings.environment.input;
  if (is_generator(source) || (source != "-" && !input.exists(source))) {
    return read_graph(settings, report, monitor);
  }
  const std::string text = input.read(source, monitor);
  if (holds_graph6(settings, source, text)) {
    const auto keep = [&](const Graph& /*graph*/, std::string_view code) {
      codes.emplace_back(code);
      return true;
    };
    for_each_graph6(text, source, keep, monitor);
  }
  if (codes.size() > 1) {
    report.line("graphs",
                fmt::format("{}, from {}", with_commas(codes.size()), source_name(source)));
    return load_graph("graph6:" + codes[0]);
  }
  // A pipe can be read only once.
  const InputSource usual = std::exchange(input, InputSource::only({{source, text}}));
  Graph graph = read_graph(settings, report, monitor);
  input = usual;
  return graph;
}

}  // namespace locus
