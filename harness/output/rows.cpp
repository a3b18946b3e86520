#include "locus/harness/output/rows.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr std::uint64_t most_kept_values = 100'000;
constexpr std::uint64_t most_shown_rows = 20;
constexpr std::size_t table_width = 100;

template <class Number>
std::string_view bytes_of(std::span<const Number> numbers) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

/// A string without its JSON quotes, and anything else as JSON.
std::string plain_text(const Output& output) {
  const std::string text = to_json_text(output);
  return text.starts_with('"') ? Json::parse(text).get<std::string>() : text;
}

std::string json_row(std::span<const Output> outputs) {
  std::string text = "[";
  for (const Output& output : outputs) text += (text.size() > 1 ? "," : "") + to_json_text(output);
  return text + ']';
}

/// Says whose the outputs are, unless the columns are just numbered from 0.
void report_names(Report& report, const RowLayout& layout) {
  std::vector<std::string> names;
  bool are_places = true;
  for (std::uint32_t column = 0; column < layout.columns; ++column) {
    are_places &= names.emplace_back(layout.column_name(column)) == std::to_string(column);
  }
  if (!are_places) report.set_texts("names", names);
}

}  // namespace

RowOutput::RowOutput(const OutputPath& place, RowLayout layout) : layout_(std::move(layout)) {
  const std::string& path = place.path;
  if (path.empty()) return;
  binary_ = extension_of(path) == ".npy";
  is_json_ = extension_of(path) == ".json";
  if (!binary_ && !is_json_ && extension_of(path) != ".csv") {
    throw InputError("--out: {} must end in .csv, .json or .npy", in_quotes(path));
  }
  file_.emplace(place);
  write_header();
}

void RowOutput::write_header() {
  if (binary_) {
    // Version 1.0: the magic, the length of the description (118), and that padded to 128 bytes.
    const std::string description =
        fmt::format("{{'descr': '<i{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                    layout_.wide ? 8 : 4, layout_.rows, layout_.columns);
    file_->write({"\x93NUMPY\x01\x00\x76\x00", 10});
    file_->write(fmt::format("{:<117}\n", description));
    return;
  }
  if (is_json_) file_->write(R"({"names":[)");
  for (std::uint32_t column = 0; column < layout_.columns; ++column) {
    const std::string name = layout_.column_name(column);
    file_->write((column == 0 ? "" : ",") + (is_json_ ? json_string(name) : csv_field(name)));
  }
  file_->write(is_json_ ? R"(],"outputs":[)" : "\n");
}

bool RowOutput::keeps_rows() const {
  return !file_ && layout_.rows * std::max(layout_.columns, 1U) <= most_kept_values;
}

void RowOutput::add(std::span<const std::uint32_t> values) {
  if (!file_ && !keeps_rows()) return;
  if (!file_ || layout_.wide || is_json_) {
    std::vector<Output> outputs;
    for (const std::uint32_t value : values) outputs.emplace_back(std::int64_t{value});
    add(outputs);
  } else if (binary_) {
    file_->write(bytes_of(values));
  } else {
    constexpr std::size_t widest = 11;
    line_.resize(values.size() * widest + 1);
    char* end = line_.data();
    for (const std::uint32_t value : values) {
      if (end != line_.data()) *end++ = ',';
      end = std::to_chars(end, end + widest - 1, value).ptr;
    }
    *end++ = '\n';
    file_->write({line_.data(), end});
  }
}

void RowOutput::add(std::span<const Output> outputs) {
  if (keeps_rows()) kept_.insert(kept_.end(), outputs.begin(), outputs.end());
  if (!file_) return;
  if (is_json_)
    return file_->write((std::exchange(has_rows_, true) ? ",\n" : "\n") + json_row(outputs));
  line_.clear();
  for (std::uint32_t column = 0; column < outputs.size(); ++column) {
    const Output& output = outputs[column];
    const auto* number = std::get_if<std::int64_t>(&output);
    if (!binary_) {
      if (column > 0) line_ += ',';
      if (output.index() != 0) line_ += csv_field(plain_text(output));
    } else if (number != nullptr) {
      line_ += bytes_of(std::span(number, 1)).substr(0, layout_.wide ? 8 : 4);
    } else {
      throw InputError("--out: .npy holds integers, but vertex {} gave {}; use .csv",
                       printable(layout_.column_name(column)), in_quotes(to_json_text(output)));
    }
  }
  file_->write(binary_ ? line_ : line_ + '\n');
}

std::string RowOutput::kept_as_json() const {
  std::string text = "[";
  for (std::uint64_t row = 0; row < layout_.rows; ++row) {
    text += (row == 0 ? "" : ",") +
            json_row(std::span(kept_).subspan(row * layout_.columns, layout_.columns));
  }
  return text + ']';
}

std::string RowOutput::kept_as_table() const {
  const std::uint64_t rows = std::min(layout_.rows, most_shown_rows);
  std::vector<std::string> lines(rows + 1);
  std::uint32_t column = 0;
  for (std::size_t used = 0; column < layout_.columns; ++column) {
    std::vector<std::string> cells{printable(layout_.column_name(column))};
    for (std::uint64_t row = 0; row < rows; ++row) {
      cells.push_back(printable(plain_text(kept_.at(row * layout_.columns + column))));
    }
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size() + 2;
    used += width;
    if (column > 0 && used > table_width) break;
    for (std::size_t i = 0; i < cells.size(); ++i)
      lines[i] += fmt::format("{:>{}}", cells[i], width);
  }
  std::string table = '\n' + join(lines, "\n") + '\n';
  if (column < layout_.columns || rows < layout_.rows) {
    table += fmt::format("  (part of {} of {}; --out FILE.csv writes them all)\n",
                         counted(layout_.rows, "row"), counted(layout_.columns, "value"));
  }
  return table;
}

void RowOutput::finish(Report& report) {
  const std::string size =
      counted(layout_.rows, "row") + " of " + counted(layout_.columns, "value");
  if (file_) {
    if (is_json_) file_->write("]}\n");
    file_->commit();
    report.line("written", size + " to " + file_->path());
  } else if (keeps_rows()) {
    report.set_parsed("outputs", kept_as_json());
    report_names(report, layout_);
    report.block(kept_as_table());
  } else {
    report.line("not shown", size + "; --out FILE.csv or FILE.npy writes them");
  }
}

}  // namespace locus
