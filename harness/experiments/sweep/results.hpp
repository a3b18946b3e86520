#pragma once

#include "locus/harness/experiments/sweep/file_digests.hpp"
#include "locus/harness/experiments/sweep/row_ids.hpp"

namespace locus {

struct StoredRow;

/// A sweep's CSV file. It grows a whole row at a time, so a kill loses only the runs in progress.
class Results {
 public:
  /// Takes up the rows that the file has, and keeps other sweeps out of it meanwhile. Throws an
  /// InputError, and leaves the file as it is, if it holds anything but rows of this sweep.
  /// `fresh_seed` is used unless the sweep or the file has a seed. `threads` are for rows that must
  /// be repeated.
  Results(const Sweep& sweep, std::string path, std::uint64_t fresh_seed, unsigned threads,
          const Monitor& monitor);
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results();

  std::uint64_t seed() const { return seed_; }
  std::size_t size() const { return size_; }
  /// How many rows were taken up from a table that has no fingerprint of their modules and scripts.
  std::size_t unchecked() const { return unchecked_; }
  /// How many were run again, to see that they still hold.
  std::size_t repeated() const { return repeated_; }
  bool has(std::size_t row) const { return !rows_[row].empty(); }
  /// result_columns(), and then those that the checker and FilesRead have brought.
  const std::vector<std::string>& columns() const { return columns_; }
  /// One for each column.
  std::vector<std::string_view> cells(std::size_t row) const;

  /// Returns once the row is in the file. Throws an InputError if its input has changed meanwhile.
  void add(std::size_t row, const Measurement& measurement);
  /// Puts the file's rows in order, if any were added.
  void finish();

 private:
  class LockedFile;

  void take_up(const std::vector<StoredRow>& stored, unsigned threads);
  void keep(std::size_t row, const std::vector<std::string>& measures, CheckerCells from_checker,
            const std::string& files_read, const std::function<bool(const Label&)>& applies);
  /// In the file `id` comes last, where it shows that the row was written whole.
  std::string line_of(std::vector<std::string_view> cells) const;
  void rewrite();

  const Sweep& sweep_;
  std::vector<std::string> columns_;
  std::size_t id_column_ = columns_.size() - 1;
  std::string path_;
  std::unique_ptr<LockedFile> file_;
  std::uint64_t seed_;
  FileDigests digests_;
  std::vector<RowIds> ids_;
  /// Each row's cells with newlines between them; empty until it has run.
  std::vector<std::string> rows_;
  std::size_t size_ = 0;
  std::size_t unchecked_ = 0;
  std::size_t repeated_ = 0;
  bool has_grown_ = false;
};

/// `row`, the grid's columns, the experiment's measures, and `id`.
std::vector<std::string> result_columns(const Sweep& sweep);

}  // namespace locus
