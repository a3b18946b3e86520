#include "locus/harness/inference/sampling/start_file.hpp"

#include <algorithm>
#include <unordered_map>

#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {
namespace {

class StartReader {
 public:
  StartReader(const std::string& path, const InputSource& input, const Instance& instance)
      : table_(read_table(path, input)),
        instance_(instance),
        state_(instance.model.variable_count(), unset) {
    for (Variable v = 0; v < state_.size(); ++v) variables_.emplace(instance.variable_name(v), v);
  }

  State read() && {
    std::span<const TableRow> rows = table_.rows;
    const auto header =
        std::ranges::find_if(rows, [&](const TableRow& row) { return is_header(row); });
    if (rows.end() - header >= 2) {
      read_columns({header, rows.end()});
    } else {
      // Titles and headings end in words.
      while (rows.size() > 1 && !to_number(rows[0].cells.back())) rows = rows.subspan(1);
      rows.size() > 1 && rows[0].cells.size() == 2 ? read_pairs(rows) : read_values(rows);
    }
    const auto missing = std::ranges::find(state_, unset);
    if (missing != state_.end()) {
      throw InputError("{} has no value for {}", table_.source,
                       in_quotes(instance_.variable_name(missing - state_.begin())));
    }
    return std::move(state_);
  }

 private:
  static constexpr Value unset = ~Value{0};

  std::optional<Variable> find(const std::string& name) const {
    auto place = variables_.find(std::string(unguarded(name)));
    if (place == variables_.end()) place = variables_.find(name);
    return place == variables_.end() ? std::nullopt : std::optional(place->second);
  }

  bool is_header(const TableRow& row) const {
    if (row.cells.size() != state_.size()) return false;
    std::vector<bool> seen(state_.size());
    return std::ranges::all_of(row.cells, [&](const std::string& name) {
      const auto v = find(name);
      return v && !seen[*v] && (seen[*v] = true);
    });
  }

  void assign(const TableRow& row, Variable v, const std::string& cell) {
    const std::string name = in_quotes(instance_.variable_name(v));
    const auto value = to_count(cell);
    if (!value || *value >= instance_.model.domain(v)) {
      table_.fail(row, fmt::format("{} takes a whole number from 0 to {}, not {}", name,
                                   instance_.model.domain(v) - 1, in_quotes(cell)));
    }
    if (state_[v] != unset) table_.fail(row, name + " has a value already");
    state_[v] = static_cast<Value>(*value);
  }

  void read_columns(std::span<const TableRow> rows) {
    if (rows.size() > 2) table_.fail(rows[2], "a start is one state, and this is a second");
    if (rows[1].cells.size() != state_.size()) {
      table_.fail(rows[1], fmt::format("{} under {}", counted(rows[1].cells.size(), "value"),
                                       counted(state_.size(), "name")));
    }
    for (std::size_t i = 0; i < state_.size(); ++i) {
      assign(rows[1], *find(rows[0].cells[i]), rows[1].cells[i]);
    }
  }

  void read_pairs(std::span<const TableRow> rows) {
    for (const TableRow& row : rows) {
      if (row.cells.size() != 2) table_.fail(row, "a name and a value were expected");
      const auto v = find(row.cells[0]);
      if (!v) table_.fail(row, "there is no variable named " + in_quotes(row.cells[0]));
      assign(row, *v, row.cells[1]);
    }
  }

  void read_values(std::span<const TableRow> rows) {
    Variable next = 0;
    for (const TableRow& row : rows) {
      for (const std::string& cell : row.cells) {
        if (next == state_.size()) {
          table_.fail(row, "more values than the model's " + counted(state_.size(), "variable"));
        }
        assign(row, next++, cell);
      }
    }
  }

  TextTable table_;
  const Instance& instance_;
  State state_;
  std::unordered_map<std::string, Variable> variables_;
};

}  // namespace

State read_start_file(const std::string& path, const InputSource& input, const Instance& instance) {
  return StartReader(path, input, instance).read();
}

}  // namespace locus
