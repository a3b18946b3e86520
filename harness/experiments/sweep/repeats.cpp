#include "locus/harness/experiments/sweep/repeats.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "locus/harness/experiments/sweep/files_read.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using CellsByColumn = std::map<std::string, std::string>;

CellsByColumn cells_of(const Sweep& sweep, const std::vector<std::string>& measures,
                       const CheckerCells& from_checker) {
  CellsByColumn cells(from_checker.begin(), from_checker.end());
  for (std::size_t i = 0; i < measures.size(); ++i)
    cells[sweep.experiment.measures[i].column] = measures[i];
  return cells;
}

/// A row that only a repeat can confirm.
struct Doubt {
  ResumedRow resumed;
  std::string place;
  FilesRead files;
  /// Rows with the same one stand for each other.
  std::string kind;
  bool has_moved = false;
  double seconds = 0;

  bool lists_files() const { return !resumed.stored->files_read.empty(); }
  bool is_known() const { return !files.is_incomplete; }
};

/// A spreadsheet may have rounded a fraction.
bool are_alike(const std::string& stored, const std::string& fresh) {
  const auto [left, right] = std::pair(to_number(stored), to_number(fresh));
  if (!left || !right || (to_count(stored) && to_count(fresh))) return stored == fresh;
  return std::abs(*left - *right) <= 1e-8 * std::max(1.0, std::abs(*right));
}

/// On `actors`, the times and the packets depend on the machine, and in the event style all does.
bool repeats_exactly(const std::string& column, CellsByColumn& fresh) {
  if (column == "wall_s" || column == "error") return false;
  if (fresh["engine_used"] != "actors" || column == "status") return true;
  return !fresh["rounds"].empty() && (column == "valid" || column == "rounds" ||
                                      column == "protocol_messages" || column == "protocol_bits");
}

void repeat(const Sweep& sweep, const Doubt& doubt, FileDigests& digests, unsigned threads) {
  const StoredRow& old = *doubt.resumed.stored;
  const Measurement again =
      sweep.measure_row(doubt.resumed.row, old.id.seed, threads, digests.monitor());
  if (again.machine_failed()) {
    throw Refusal("{}: this row must be repeated before the sweep goes on, and could not run: {}",
                  doubt.place, again.cells.back());
  }
  const FilesRead files(again, digests);
  if ((doubt.is_known() || doubt.has_moved) && !files.is_like(doubt.files)) {
    throw InputError("{}: this row read {}, and now reads {}; put that back, or give another --out",
                     doubt.place, doubt.files.cell(), files.cell());
  }
  // Then nothing can have changed, though the code may have randomness of its own.
  if (doubt.is_known() || (!doubt.lists_files() && !files.is_incomplete && files.checksums.empty()))
    return;
  CellsByColumn fresh = cells_of(sweep, again.cells, again.from_checker);
  for (const auto& [column, cell] : cells_of(sweep, old.measures, old.from_checker)) {
    if (!repeats_exactly(column, fresh) || are_alike(cell, fresh[column])) continue;
    throw InputError(
        "{}: this row was repeated, and its {} is now {} and not {}. A file that its code reads "
        "has changed, or the code has randomness of its own; give another --out",
        doubt.place, column, in_quotes(fresh[column]), in_quotes(cell));
  }
}

std::vector<Doubt> doubts_about(const Sweep& sweep, const std::vector<ResumedRow>& rows,
                                const std::string& path, FileDigests& digests) {
  const bool grows = rows.size() < sweep.grid.size();
  const auto& measures = sweep.experiment.measures;
  const auto wall_time = std::ranges::find(measures, "wall_s", &Measure::column) - measures.begin();
  std::vector<Doubt> doubts;
  for (const ResumedRow& it : rows) {
    digests.monitor().check();
    Doubt doubt{.resumed = it,
                .place = fmt::format("{}:{}", printable(path), it.stored->line),
                .files = FilesRead(it.stored->files_read),
                .seconds = to_number(it.stored->measures[wall_time]).value_or(0)};
    doubt.kind = join(sweep.code_of_row(it.row), "\n");
    if (doubt.kind.empty()) continue;
    doubt.has_moved = !doubt.files.check(digests, doubt.place);
    if (doubt.has_moved) doubt.kind += doubt.files.cell();
    // How far it got was up to the machine.
    if (it.stored->measures[0] == "out-of-time") continue;
    // A copy of the code in another folder has the same fingerprint, and may read other files.
    const bool is_needed =
        doubt.is_known() ? grows && !doubt.files.checksums.empty() : grows || doubt.lists_files();
    if (is_needed || doubt.has_moved) doubts.push_back(std::move(doubt));
  }
  return doubts;
}

}  // namespace

std::size_t confirm_rows(const Sweep& sweep, const std::vector<ResumedRow>& rows,
                         const std::string& path, FileDigests& digests, unsigned threads) {
  std::vector<Doubt> doubts = doubts_about(sweep, rows, path, digests);
  // A row that failed early says the least.
  std::ranges::stable_sort(doubts, {}, [](const Doubt& it) {
    return std::pair(!ran_to_end(it.resumed.stored->measures[0]), it.seconds);
  });
  double all_seconds = 0;
  for (const Doubt& it : doubts) all_seconds += it.seconds;
  double spare_seconds = std::max(5.0, all_seconds / 10);
  // For each kind, the values of axes that a repeated row has had.
  std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>> covered;
  std::size_t count = 0;
  for (const Doubt& it : doubts) {
    const auto [entry, is_first] = covered.try_emplace(fmt::format("{}{}", it.is_known(), it.kind));
    if (!is_first && (it.is_known() || it.seconds > spare_seconds)) continue;
    const std::vector<std::size_t> place = sweep.grid.place(it.resumed.row);
    bool is_new = is_first;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      if (!sweep.grid.axes()[axis].repeats)
        is_new |= entry->second.emplace(axis, place[axis]).second;
    }
    if (!is_new) continue;
    repeat(sweep, it, digests, threads);
    spare_seconds -= it.seconds;
    ++count;
  }
  return count;
}

}  // namespace locus
