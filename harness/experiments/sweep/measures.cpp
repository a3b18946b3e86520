#include "locus/harness/experiments/sweep/measures.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using enum Measure::Kind;
using Measures = std::vector<Measure>;

Experiment experiment(std::string command, const std::vector<Measures>& parts,
                      std::vector<std::string> plotted) {
  Measures all{{"status", "/status", word},
               {"vertices", "/graph/vertices"},
               {"edges", "/graph/edges"},
               {"max_degree", "/graph/max_degree"}};
  for (const Measures& part : parts) all.insert(all.end(), part.begin(), part.end());
  all.insert(all.end(), {{"wall_s", "/wall_s", real}, {"error", "/error", word}});
  return {std::move(command), std::move(all), std::move(plotted)};
}

std::vector<Experiment> list_experiments() {
  const Measures cost{{"engine_used", "/engine", word},
                      {"network_seed", "/network/seed", word},
                      {"rounds", "/rounds"},
                      {"virtual_ms", "/virtual_ms", real},
                      {"protocol_messages", "/messages/protocol"},
                      {"control_messages", "/messages/control"},
                      {"retransmitted", "/messages/retransmitted"},
                      {"dropped", "/messages/dropped"},
                      {"duplicated", "/messages/duplicated"},
                      {"corrupted", "/messages/corrupted"},
                      {"packets", "/packets/sent"},
                      {"protocol_bits", "/bits/protocol"},
                      {"control_bits", "/bits/control"},
                      {"largest_message", "/bits/largest_message"}};
  const Measures sampling{
      {"protocol_used", "/protocol", word},   {"iterations_run", "/iterations"},
      {"samples_drawn", "/samples"},          {"infeasible", "/infeasible"},
      {"guarantee", "/guarantee/kind", word}, {"proved_epsilon", "/guarantee/epsilon", real}};
  const Measures verifying{{"verdict", "/verdict", word},
                           {"total_variation", "/total_variation", real},
                           {"noise_floor", "/noise_floor", real},
                           {"p_value", "/p_value", real}};
  const Measures counting{{"method_used", "/method", word},
                          {"guarantee", "/guarantee/kind", word},
                          {"log_z", "/log_z", real},
                          {"log_z_low", "/log_z_low", real},
                          {"log_z_high", "/log_z_high", real},
                          {"sweeps", "/sweeps"},
                          {"rounds", "/rounds"}};
  const Measures coupling{{"protocol_used", "/protocol", word},
                          {"coalescence_iterations", "/coalescence/mean_iterations", real},
                          {"coalescence_rounds", "/coalescence/mean_rounds", real},
                          {"proved_iterations", "/proved/iterations"},
                          {"proved_rounds", "/proved/rounds"}};
  return {experiment("run", {{{"valid", "/valid", word}}, cost}, {"rounds", "protocol_messages"}),
          experiment("sample", {sampling, cost}, {"rounds", "protocol_messages"}),
          experiment("verify", {sampling, verifying, cost}, {"total_variation"}),
          experiment("count", {counting}, {"log_z"}),
          experiment("couple", {coupling}, {"coalescence_rounds", "proved_rounds"})};
}

std::string cell_at(const Json& result, const std::string& path) {
  const Json::json_pointer pointer(path);
  if (!result.contains(pointer)) return "";
  const Json& value = result.at(pointer);
  if (value.is_string()) return one_line(value.get<std::string>());
  // A spreadsheet would translate true and false.
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.is_number() ? value.dump() : "";
}

std::string status_of(const Report& report) {
  if (report.status() == ExitStatus::done) return "complete";
  if (report.status() == ExitStatus::bad_input) return std::string(rejected_status);
  std::string status = cell_at(report.json(), "/status");
  if (!status.empty() && status != "complete") return status;
  if (report.status() == ExitStatus::check_failed) return "check-failed";
  return cell_at(report.json(), "/verdict") == "inconclusive" ? "inconclusive" : "refused";
}

}  // namespace

const std::vector<Experiment>& experiments() {
  static const std::vector<Experiment> all = list_experiments();
  return all;
}

Experiment find_experiment(std::string_view command) {
  std::vector<std::string> names;
  for (const Experiment& known : experiments()) {
    if (known.command == lower_case(trim(command))) return known;
    names.push_back(known.command);
  }
  throw InputError("{} is not one of {}", in_quotes(command), join(names, ", "));
}

bool ran_to_end(std::string_view status) {
  return status == "complete" || status == "check-failed" || status == "inconclusive";
}

Measurement measurement_in(const Report& report, const Experiment& experiment,
                           bool machine_failed) {
  Measurement measurement;
  for (const Measure& kept : experiment.measures) {
    measurement.cells.push_back(cell_at(report.json(), kept.path));
  }
  // Only some protocols have them, so they go with a checker's measures.
  const Json figures = report.json().value("operations", Json::object()).flatten();
  for (const auto& [path, value] : figures.items()) {
    std::string column = std::string(checker_prefix) + "operations" + path;
    std::ranges::replace(column, '/', '.');
    if (value.is_number()) measurement.from_checker.emplace_back(column, value.dump());
  }
  const Json checked = report.json().value("measures", Json::object());
  for (const auto& [name, value] : checked.items()) {
    measurement.from_checker.emplace_back(
        std::string(checker_prefix) + one_line(name),
        value.is_null() ? "" : fmt::format("{}", value.get<double>()));
  }
  // Few runs have these, so they get columns as a checker's measures do.
  for (const auto& [name, path] : {std::pair{"uplink_use", "/hosts/uplink/use"},
                                   {"downlink_use", "/hosts/downlink/use"},
                                   {"processor_use", "/hosts/processor/use"},
                                   {"longest_queue", "/hosts/longest_queue/bytes"},
                                   {"queue_drops", "/hosts/drops"}}) {
    if (std::string cell = cell_at(report.json(), path); !cell.empty() && !checked.contains(name))
      measurement.from_checker.emplace_back(std::string(checker_prefix) + name, std::move(cell));
  }
  measurement.cells.front() = report.status() != ExitStatus::done && machine_failed
                                  ? std::string(not_run_status)
                                  : status_of(report);
  return measurement;
}

}  // namespace locus
