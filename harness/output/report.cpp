#include "locus/harness/output/report.hpp"

#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

Report::Report() : json_(std::make_unique<Json>(Json::object())) {
  set_count("schema", 1);
}
Report::Report(Report&&) noexcept = default;
Report& Report::operator=(Report&&) noexcept = default;
Report::~Report() = default;

Json& Report::at(std::string_view key) {
  Json* place = json_.get();
  for (const std::string_view part : split(key, '/')) place = &(*place)[std::string(part)];
  return *place;
}

void Report::set_text(std::string_view key, std::string_view value) {
  at(key) = value;
}

void Report::set_count(std::string_view key, std::uint64_t value) {
  at(key) = value;
}

void Report::set_number(std::string_view key, double value) {
  at(key) = std::isfinite(value) ? Json(value) : Json();
}

void Report::set_flag(std::string_view key, bool value) {
  at(key) = value;
}

void Report::set_null(std::string_view key) {
  at(key) = nullptr;
}

void Report::set_texts(std::string_view key, const std::vector<std::string>& values) {
  at(key) = values;
}

void Report::set_numbers(std::string_view key, const std::vector<double>& values) {
  at(key) = values;
}

void Report::set_parsed(std::string_view key, std::string_view json_text) {
  at(key) = Json::parse(json_text);
}

std::string Report::json_text() const {
  return json_line(*json_);
}

void Report::line(std::string_view label, std::string_view text) {
  summary_ +=
      fmt::format("{:<12} {}\n", printable(label), printable_lines(text, std::string(13, ' ')));
}

void Report::note(std::string_view text) {
  line("note", text);
  at("notes").push_back(text);
}

void Report::fail(ExitStatus status, std::string_view message) {
  status_ = status;
  error_ = message;
  set_text("error", message);
}

void report_graph(Report& report, const Graph& graph) {
  report.set_count("graph/vertices", graph.vertex_count());
  report.set_count("graph/edges", graph.edge_count());
  report.set_count("graph/max_degree", graph.max_degree());
  report.set_count("graph/self_loops", graph.self_loops());
  report.set_count("graph/duplicate_edges", graph.duplicate_edges());
  std::string text =
      fmt::format("{}, {}, maximum degree {}", counted(graph.vertex_count(), "vertex", "vertices"),
                  counted(graph.edge_count(), "edge"), with_commas(graph.max_degree()));
  if (graph.self_loops() > 0) text += "; " + counted(graph.self_loops(), "self-loop") + " removed";
  if (graph.duplicate_edges() > 0) {
    text += "; " + counted(graph.duplicate_edges(), "repeated edge") + " merged";
  }
  report.line("graph", text);
}

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) {
  return json_line(Json(text));
}

Report reported(const std::function<void(Report&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  Report report;
  try {
    work(report);
  } catch (const OutOfThreads& error) {
    report.has_machine_failed = true;
    report.fail(error.status(), error.what());
  } catch (const Error& error) {
    report.fail(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    report.has_machine_failed = true;
    report.fail(ExitStatus::cannot_be_met, "out of memory");
  } catch (const std::exception& error) {
    report.has_machine_failed = true;
    report.fail(ExitStatus::cannot_be_met, fmt::format("unexpected failure: {}", error.what()));
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  report.set_number("wall_s", taken.count());
  return report;
}

}  // namespace locus
