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
  /// An older release ran it, and it is about to stand beside rows of this one.
  bool is_old = false;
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
  const bool reads_nothing =
      !doubt.lists_files() && !files.is_incomplete && files.checksums.empty();
  if (!doubt.is_old && (doubt.is_known() || reads_nothing)) return;
  CellsByColumn fresh = cells_of(sweep, again.cells, again.from_checker);
  const CellsByColumn stored = cells_of(sweep, old.measures, old.from_checker);
  const auto compare = [&](const std::string& column) {
    if (!repeats_exactly(column, fresh) || are_alike(stored.at(column), fresh[column])) return;
    constexpr const char* in_code =
        "file that its code reads has changed, or the code has randomness of its own";
    std::string cause = fmt::format("A {}", in_code);
    if (doubt.is_old) {
      cause = "An older Locus wrote it, and this one runs it differently";
      if (!sweep.code_of_row(doubt.resumed.row).empty()) cause += fmt::format(", or a {}", in_code);
    }
    throw InputError(
        "{}: this row was repeated, and its {} is now {} and not {}. {}; give another --out",
        doubt.place, column, in_quotes(fresh[column]), in_quotes(stored.at(column)), cause);
  };
  // Another status explains all else.
  compare("status");
  for (const auto& [column, cell] : stored) compare(column);
}

/// What decides whether this release runs a row as older ones did. Code has classes in its messages
/// on any graph, but paths and the columns of tables depend on all that a row is given.
std::string kind_across_releases(const Sweep& sweep, const ResumedRow& it) {
  const std::vector<Label> labels = sweep.grid.labels(it.row, it.stored->id.seed);
  const bool all_count = std::ranges::any_of(labels, [](const Label& label) {
    return label.option == "reach" || label.option == "changes" || label.option == "inputs";
  });
  std::string kind = "\n";
  for (const auto& [column, option, text] : labels) {
    const bool is_seed = column == "repetition" || column == "seed" || column == "graph_seed";
    if (all_count ? !is_seed : option == "protocol" || option == "param" || option == "method")
      kind += fmt::format("{}={}\n", column, text);
  }
  return kind;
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
                .is_old = grows && it.stored->id.version < RowId::current_version,
                .seconds = to_number(it.stored->measures[wall_time]).value_or(0)};
    doubt.kind = join(sweep.code_of_row(it.row), "\n");
    if (doubt.is_old) doubt.kind += kind_across_releases(sweep, it);
    if (doubt.kind.empty()) continue;
    doubt.has_moved = !doubt.files.check(digests, doubt.place);
    if (doubt.has_moved) doubt.kind += doubt.files.cell();
    // How far it got was up to the machine.
    if (it.stored->measures[0] == "out-of-time") continue;
    // A copy of the code in another folder has the same fingerprint, and may read other files.
    const bool is_needed =
        doubt.is_known() ? grows && !doubt.files.checksums.empty() : grows || doubt.lists_files();
    if (is_needed || doubt.has_moved || doubt.is_old) doubts.push_back(std::move(doubt));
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
  const auto confirm = [&](const Doubt& it) {
    repeat(sweep, it, digests, threads);
    spare_seconds -= it.seconds;
    ++count;
  };
  std::vector<const Doubt*> other_old_rows;
  for (const Doubt& it : doubts) {
    const auto [entry, is_first] = covered.try_emplace(fmt::format("{}{}", it.is_known(), it.kind));
    if (!is_first && (it.is_known() || it.seconds > spare_seconds)) continue;
    const std::vector<std::size_t> place = sweep.grid.place(it.resumed.row);
    bool is_new = is_first;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      if (!sweep.grid.axes()[axis].repeats)
        is_new |= entry->second.emplace(axis, place[axis]).second;
    }
    if (is_new) confirm(it);
    if (!is_new && it.is_old) other_old_rows.push_back(&it);
  }
  for (const Doubt* it : other_old_rows) {
    if (it->seconds <= spare_seconds) confirm(*it);
  }
  return count;
}

}  // namespace locus
