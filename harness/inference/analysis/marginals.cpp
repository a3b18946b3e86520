#include "locus/harness/inference/analysis/marginals.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr Variable most_shown_variables = 40;

std::string cell(const MarginalTable& table, Variable v, Value value) {
  if (table.low.empty()) return fmt::format("{:.6g}", table.probabilities[v][value]);
  // The ends are rounded outwards.
  return fmt::format("{:.3f} [{:.3f}, {:.3f}]", table.probabilities[v][value],
                     std::floor(table.low[v][value] * 1000) / 1000,
                     std::ceil(table.high[v][value] * 1000) / 1000);
}

}  // namespace

void report_marginals(Report& report, const Instance& instance, const MarginalTable& table) {
  report.set_texts("variables", instance.variable_names());
  report.json()["marginals"] = table.probabilities;
  report.json()["marginals_low"] = table.low.empty() ? table.probabilities : table.low;
  report.json()["marginals_high"] = table.high.empty() ? table.probabilities : table.high;
}

std::string marginals_text(const Instance& instance, const MarginalTable& table) {
  const Model& model = instance.model;
  const Variable rows = std::min(model.variable_count(), most_shown_variables);
  const Value columns = std::min(model.largest_domain(), table.low.empty() ? 8U : 4U);
  const std::size_t width = table.low.empty() ? 11 : 20;
  std::vector<std::string> names{instance.variables_are_edges() ? "edge" : "vertex"};
  for (Variable v = 0; v < rows; ++v) names.push_back(printable(instance.variable_name(v)));
  const std::size_t name_width = std::ranges::max(names, {}, &std::string::size).size();
  std::string text;
  for (Variable row = 0; row <= rows; ++row) {
    std::string line = fmt::format("{:{}}", names[row], name_width);
    for (Value value = 0; value < columns && (row == 0 || value < model.domain(row - 1)); ++value) {
      line += fmt::format(
          "  {:{}}", row == 0 ? fmt::format("P({})", value) : cell(table, row - 1, value), width);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  if (rows < model.variable_count() || columns < model.largest_domain()) {
    text += "(only a part; --out FILE.csv, --out FILE.MAR and --json give them all)\n";
  }
  return text;
}

std::string marginals_csv(const Instance& instance, const MarginalTable& table) {
  const ByValue& low = table.low.empty() ? table.probabilities : table.low;
  const ByValue& high = table.high.empty() ? table.probabilities : table.high;
  std::string text = "variable,value,probability,low,high\n";
  for (Variable v = 0; v < low.size(); ++v) {
    const std::string name = csv_field(instance.variable_name(v));
    for (Value value = 0; value < low[v].size(); ++value) {
      text += fmt::format("{},{},{:.12g},{:.12g},{:.12g}\n", name, value,
                          table.probabilities[v][value], low[v][value], high[v][value]);
    }
  }
  return text;
}

}  // namespace locus
