#pragma once

#include <functional>
#include <optional>
#include <span>

#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

struct RowLayout {
  std::uint64_t rows = 1;
  std::uint32_t columns = 0;
  std::function<std::string(std::uint32_t)> column_name;
  /// Whether `.npy` needs 64-bit integers; a sample's values fit in 32.
  bool wide = false;
};

/// Where a row for each sample or run goes: streamed to `--out`, or kept to print while small.
class RowOutput {
 public:
  /// Its path ends in .csv, .json or .npy, or is empty.
  RowOutput(const OutputPath& place, RowLayout layout);

  void add(std::span<const std::uint32_t> values);
  void add(std::span<const Output> outputs);

  /// Once every row is in: commits the file, or reports `outputs`. Without it nothing is written.
  void finish(Report& report);

 private:
  void write_header();
  bool keeps_rows() const;
  std::string kept_as_json() const;
  std::string kept_as_table() const;

  RowLayout layout_;
  std::optional<OutputFile> file_;
  bool binary_ = false;
  bool is_json_ = false;
  bool has_rows_ = false;
  std::vector<Output> kept_;
  std::string line_;
};

}  // namespace locus
