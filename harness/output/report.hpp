#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "locus/models/base/error.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

class Graph;

using Json = nlohmann::ordered_json;

/// What a command found: one JSON object for programs, a summary for people, and an exit status.
/// Most callers need only the setters, and so are spared the JSON library's header.
class Report {
 public:
  Report();
  Report(Report&&) noexcept;
  Report& operator=(Report&&) noexcept;
  ~Report();

  // A key may be a path, as in "guarantee/kind". A number that is not finite becomes null.
  void set_text(std::string_view key, std::string_view value);
  void set_count(std::string_view key, std::uint64_t value);
  void set_number(std::string_view key, double value);
  void set_flag(std::string_view key, bool value);
  void set_null(std::string_view key);
  void set_texts(std::string_view key, const std::vector<std::string>& values);
  void set_numbers(std::string_view key, const std::vector<double>& values);
  /// From JSON text.
  void set_parsed(std::string_view key, std::string_view json_text);

  Json& json() { return *json_; }
  const Json& json() const { return *json_; }
  /// On one line.
  std::string json_text() const;

  /// A line of the summary, with its label in a column of its own. Further lines of the text
  /// are indented, and other control characters escaped.
  void line(std::string_view label, std::string_view text);
  /// A line labelled "note", which programs find in the list `notes`.
  void note(std::string_view text);
  /// Whole lines, such as a table or a chart, taken as they are.
  void block(std::string_view lines) { summary_ += lines; }
  const std::string& summary() const { return summary_; }

  /// Sets the exit status and `error`. All else that was reported still stands.
  void fail(ExitStatus status, std::string_view message);
  ExitStatus status() const { return status_; }
  const std::string& error() const { return error_; }

  /// Whether its failure is for lack of memory or threads, and not for what was asked.
  bool has_machine_failed = false;

 private:
  Json& at(std::string_view key);

  std::unique_ptr<Json> json_;
  std::string summary_;
  std::string error_;
  ExitStatus status_ = ExitStatus::done;
};

/// The `graph` key and its line.
void report_graph(Report& report, const Graph& graph);

/// On one line. Bytes that are not UTF-8 are replaced, and numbers that are not finite are null.
std::string json_line(const Json& json);
/// The text as a JSON string, quotes included.
std::string json_string(std::string_view text);

/// A command's work, with its options read and its input loaded. It owns all that it needs.
using Job = std::function<void(Report&, Monitor&)>;

/// Does `work`, and reports how long it took and any failure.
Report reported(const std::function<void(Report&)>& work);

}  // namespace locus
