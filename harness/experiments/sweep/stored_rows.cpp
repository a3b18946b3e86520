#include "locus/harness/experiments/sweep/stored_rows.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "locus/harness/experiments/sweep/files_read.hpp"
#include "locus/harness/experiments/sweep/results.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

/// Whether the text after the last newline is the start of a row that we were writing.
bool is_torn(std::string_view tail) {
  const std::size_t comma = tail.find(',');
  return to_count(tail.substr(0, comma)) &&
         std::ranges::none_of(split(tail, ','), [](std::string_view cell) {
           return parse_row_id(trim(cell)).has_value();
         });
}

class StoredReader {
 public:
  StoredReader(const Sweep& sweep, std::string_view text, const std::string& source)
      : sweep_(sweep), source_(source), table_(text, source) {}

  StoredResults read(const Monitor& monitor) {
    read_header();
    while (table_.next()) {
      monitor.check();
      if (has_measured()) results_.rows.push_back(read_row());
    }
    return std::move(results_);
  }

 private:
  void read_header() {
    for (int skipped = 0; !has_our_columns(); ++skipped) {
      if (skipped > 10 || !table_.next()) {
        throw InputError("{} exists and does not hold a sweep's results; give another --out",
                         source_);
      }
      if (skipped > 0) results_.additions = "lines above the header";
      header_.clear();
      checker_columns_.clear();
      for (const std::string_view name : table_.cells()) {
        header_.push_back(lower_case(trim(name)));
        if (!header_.back().starts_with(checker_prefix)) continue;
        checker_columns_.emplace_back(
            std::string(checker_prefix) + std::string(trim(name).substr(checker_prefix.size())),
            header_.size() - 1);
      }
    }
    std::vector<std::string> columns = result_columns(sweep_);
    columns.emplace_back(FilesRead::column);
    for (const std::string& column : columns) {
      const auto found = std::ranges::find(header_, lower_case(column));
      if (found != header_.end()) place_[column] = found - header_.begin();
    }
    place_.insert(checker_columns_.begin(), checker_columns_.end());
    is_ours_.resize(header_.size());
    for (const auto& [column, place] : place_) is_ours_[place] = true;
    // Up to version 0.2.0, the column of --param x=a=1 was param.x=a.
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const auto is_its_start = [&](const std::string& column) {
        return header_[i].starts_with(lower_case(column) + '=');
      };
      if (std::ranges::any_of(sweep_.grid.columns(), is_its_start)) is_ours_[i] = true;
    }
  }

  bool has_our_columns() const {
    return std::ranges::all_of(std::array{"repetition", "status", "wall_s", "id"},
                               [&](const char* name) { return std::ranges::count(header_, name); });
  }

  std::string_view cell(const std::string& column) const {
    const auto found = place_.find(column);
    const bool is_there = found != place_.end() && found->second < table_.cells().size();
    return is_there ? trim(table_.cells()[found->second]) : "";
  }

  bool has_measured() const {
    const std::string_view status = cell("status");
    // Version 0.1.0 had no status for the machine's failures, and these were its words for them.
    const auto is_cause = [&](const char* words) { return cell("error").starts_with(words); };
    return status != rejected_status && status != not_run_status &&
           !(status == "refused" &&
             std::ranges::any_of(std::array{"out of memory", "cannot start ", "cannot make a pipe",
                                            "unexpected failure"},
                                 is_cause));
  }

  StoredRow read_row() {
    const std::optional<RowId> id = parse_row_id(lower_case(cell("id")));
    if (!id) table_.fail("this line has no id, so no sweep wrote it; remove it");
    if (id->version > RowId::current_version) {
      table_.fail(fmt::format("this Locus reads results up to version {}", RowId::current_version));
    }
    StoredRow row{.line = table_.line(),
                  .id = *id,
                  .files_read = std::string(cell(std::string(FilesRead::column)))};
    if (cell("status").empty())
      table_.fail("the status is missing; remove the row to run it again");
    for (const Measure& kept : sweep_.experiment.measures) row.measures.push_back(value_of(kept));
    for (const auto& [column, place] : checker_columns_) {
      row.from_checker.emplace_back(column, value_of({column, "", Measure::Kind::real}));
    }
    for (const std::string& column : sweep_.grid.columns()) {
      row.blank.push_back(place_.contains(column) && cell(column).empty());
    }
    for (std::size_t i = 0; i < table_.cells().size(); ++i) {
      if (table_.cells()[i].empty() || (i < header_.size() && is_ours_[i])) continue;
      results_.additions = i < header_.size() ? "the column " + in_quotes(header_[i])
                                              : fmt::format("a column {}", i + 1);
    }
    return row;
  }

  std::string value_of(const Measure& kept) const {
    if (!place_.contains(kept.column)) {
      throw InputError("{} has no column {}, so it is not this sweep's; give another --out",
                       source_, kept.column);
    }
    const std::string_view text = cell(kept.column);
    // Version 0.1.0 escaped the ends of a traceback's lines.
    if (kept.column == "error")
      return one_line(boost::replace_all_copy(std::string(text), "\\x0a", "\n"));
    if (text.empty() || kept.kind == Measure::Kind::word) return printable(text);
    const bool is_count = kept.kind == Measure::Kind::count;
    const std::optional<double> number = table_.number(text);
    // Three digits after a mark may be a fraction or a group of thousands, and a count has neither.
    const bool is_grouped = text.size() >= 4 && text.find_last_of(".,") == text.size() - 4;
    if (number && !is_count) return fmt::format("{}", *number);
    if (number && !is_grouped) {
      if (const auto whole = to_count(text)) return std::to_string(*whole);
      if (const auto whole = to_count(fmt::format("{}", *number))) return std::to_string(*whole);
    }
    table_.fail(fmt::format("{}: {} is not a plain {}", kept.column, in_quotes(text),
                            is_count ? "whole number" : "number"));
  }

  const Sweep& sweep_;
  std::string source_;
  TableReader table_;
  std::vector<std::string> header_;
  std::vector<std::pair<std::string, std::size_t>> checker_columns_;
  std::vector<bool> is_ours_;
  std::map<std::string, std::size_t> place_;
  StoredResults results_;
};

}  // namespace

StoredResults read_stored_results(const Sweep& sweep, const std::string& path,
                                  const Monitor& monitor) {
  std::string text = read_text(path, monitor);
  if (trim(text).empty()) return {};
  const std::size_t tail = text.rfind('\n') + 1;
  if (tail > 0 && is_torn(std::string_view(text).substr(tail))) text.resize(tail);
  StoredResults results = StoredReader(sweep, text, source_name(path)).read(monitor);
  if (text.starts_with('#') || text.find("\n#") != std::string::npos) {
    results.additions = "comment lines";
  }
  return results;
}

}  // namespace locus
