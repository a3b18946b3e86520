#include "locus/harness/experiments/sweep/results.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "locus/harness/experiments/sweep/files_read.hpp"
#include "locus/harness/experiments/sweep/repeats.hpp"
#include "locus/harness/experiments/sweep/stored_rows.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

template <class Cells>
std::string csv_line(const Cells& cells) {
  std::string line;
  for (const auto& cell : cells) line += csv_field(cell) + ',';
  line.back() = '\n';
  return line;
}

}  // namespace

class Results::LockedFile {
 public:
  explicit LockedFile(const std::string& path)
      : path_(path),
        descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw InputError("{}", cannot_write());
  }
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile() { close(descriptor_); }

  void lock() const {
    const bool is_taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat status{};
    fstat(descriptor_, &status);
    if (!S_ISREG(status.st_mode)) throw InputError("--out: a sweep needs a regular file");
    // Without links, it has just been replaced.
    if (is_taken || status.st_nlink == 0) {
      throw Refusal("another sweep is writing to {}", printable(path_));
    }
  }

  void append(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) throw Refusal("{}", cannot_write());
      bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

 private:
  std::string cannot_write() const {
    return fmt::format("cannot write {}: {}", printable(path_), std::strerror(errno));
  }

  std::string path_;
  int descriptor_;
};

std::vector<std::string> result_columns(const Sweep& sweep) {
  std::vector<std::string> columns{"row"};
  columns.insert(columns.end(), sweep.grid.columns().begin(), sweep.grid.columns().end());
  for (const Measure& kept : sweep.experiment.measures) columns.push_back(kept.column);
  columns.emplace_back("id");
  return columns;
}

Results::Results(const Sweep& sweep, std::string path, std::uint64_t fresh_seed, unsigned threads,
                 const Monitor& monitor)
    : sweep_(sweep),
      columns_(result_columns(sweep)),
      path_(std::move(path)),
      seed_(fresh_seed),
      digests_(monitor),
      ids_(ids_of_rows(sweep, seed_, digests_)),
      rows_(sweep.grid.size()) {
  file_ = std::make_unique<LockedFile>(path_);
  file_->lock();
  const StoredResults stored = read_stored_results(sweep, path_, monitor);
  if (!sweep.seeded && !stored.rows.empty()) {
    seed_ = stored.rows[0].id.seed;
    ids_ = ids_of_rows(sweep, seed_, digests_);
  }
  take_up(stored.rows, threads);
  // Older ids are brought up to date where that loses nothing, so that later changes show.
  if (size_ == rows_.size() && (unchecked_ == 0 || !stored.additions.empty())) return;
  if (!stored.additions.empty()) {
    throw InputError("{} has {} that going on would lose; remove that, or give another --out",
                     printable(path_), stored.additions);
  }
  // New rows must match the header, and start on a line of their own.
  rewrite();
}

Results::~Results() = default;

void Results::take_up(const std::vector<StoredRow>& stored, unsigned threads) {
  std::unordered_map<std::uint64_t, std::size_t> row_of;
  for (std::size_t row = 0; row < ids_.size(); ++row) {
    row_of[ids_[row].current.fingerprint] = row_of[ids_[row].first_version] = row;
  }
  const std::vector<std::string>& columns = sweep_.grid.columns();
  std::vector<ResumedRow> resumed;
  for (const StoredRow& old : stored) {
    const auto found = row_of.find(old.id.fingerprint);
    if (found == row_of.end()) {
      digests_.require_all_sources();
      throw InputError(
          "{}:{}: this row is from a sweep with other options, seeds, input files or code; "
          "give another --out, or remove the file",
          printable(path_), old.line);
    }
    if (has(found->second)) {
      throw InputError("{}:{}: this row is there twice; remove one", printable(path_), old.line);
    }
    RowId& id = ids_[found->second].current;
    const bool is_unchecked = old.id.fingerprint != id.fingerprint;
    if (is_unchecked) {
      digests_.require_all_sources();
      ++unchecked_;
    }
    // Only a sweep that grows confirms an older release's rows.
    if (stored.size() == rows_.size()) id.version = is_unchecked ? 2 : old.id.version;
    resumed.push_back({found->second, &old});
    keep(found->second, old.measures, old.from_checker, printable(old.files_read),
         [&](const Label& label) {
           return label.option.empty() ||
                  !old.blank[std::ranges::find(columns, label.column) - columns.begin()];
         });
  }
  repeated_ = confirm_rows(sweep_, resumed, path_, digests_, threads);
}

void Results::keep(std::size_t row, const std::vector<std::string>& measures,
                   CheckerCells from_checker, const std::string& files_read,
                   const std::function<bool(const Label&)>& applies) {
  std::vector<std::string> cells{std::to_string(row + 1)};
  const std::vector<Label> labels = sweep_.grid.labels(row, seed_);
  for (const std::string& column : sweep_.grid.columns()) {
    const auto label = std::ranges::find(labels, column, &Label::column);
    cells.push_back(label != labels.end() && applies(*label) ? printable(label->text) : "");
  }
  cells.insert(cells.end(), measures.begin(), measures.end());
  cells.push_back(ids_[row].current.text());
  if (!files_read.empty()) from_checker.emplace_back(FilesRead::column, files_read);
  for (const auto& [column, cell] : from_checker) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(columns_, column) - columns_.begin());
    if (place == columns_.size()) columns_.push_back(column);
    cells.resize(columns_.size());
    cells[place] = cell;
  }
  rows_[row] = join(cells, "\n");
  ++size_;
}

std::vector<std::string_view> Results::cells(std::size_t row) const {
  std::vector<std::string_view> all = split(rows_[row], '\n');
  all.resize(columns_.size());
  return all;
}

std::string Results::line_of(std::vector<std::string_view> cells) const {
  std::rotate(cells.begin() + id_column_, cells.begin() + id_column_ + 1, cells.end());
  return csv_line(cells);
}

void Results::add(std::size_t row, const Measurement& measurement) {
  sweep_.ids_of_row(row, seed_, digests_);
  const std::size_t width = columns_.size();
  const std::string files_read =
      sweep_.code_of_row(row).empty() ? "" : FilesRead(measurement, digests_).cell();
  keep(row, measurement.cells, measurement.from_checker, files_read, [&](const Label& label) {
    return std::ranges::count(measurement.unused, label.option) == 0;
  });
  if (columns_.size() > width) {
    rewrite();
  } else {
    file_->append(line_of(cells(row)));
  }
  has_grown_ = true;
}

void Results::finish() {
  if (has_grown_) rewrite();
}

void Results::rewrite() {
  OutputFile file(path_);
  file.write(line_of({columns_.begin(), columns_.end()}));
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (has(row)) file.write(line_of(cells(row)));
  }
  file.commit();
  file_ = std::make_unique<LockedFile>(path_);
  file_->lock();
}

}  // namespace locus
