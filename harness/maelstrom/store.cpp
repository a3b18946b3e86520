#include "locus/harness/maelstrom/store.hpp"

#include <fmt/chrono.h>

#include <filesystem>

#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t longest_log = std::uintmax_t{256} << 20U;
constexpr std::uintmax_t kept_beginning = std::uintmax_t{16} << 20U;
constexpr std::uintmax_t least_kept_end = std::uintmax_t{1} << 20U;

std::uintmax_t size_of(const std::string& path) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(path, missing);
  return missing ? 0 : size;
}

std::string part_of(const std::string& path, std::uintmax_t first, std::uintmax_t length) {
  std::string text(length, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(first)).read(text.data(), std::ssize(text));
  text.resize(file.gcount());
  return text;
}

void write_at(const std::string& path, std::uintmax_t place, std::string_view text) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  file.seekp(static_cast<std::streamoff>(place)) << text << std::flush;
  if (!file) throw Refusal("cannot write {}", in_quotes(path));
}

fs::path make_test_folder(const Plan& plan) {
  const fs::path root = plan.store;
  const std::string stamp = fmt::format("{:%Y%m%dT%H%M%S}", fmt::localtime(std::time(nullptr)));
  fs::create_directories(root / plan.workload.name);
  fs::path own = fs::path(plan.workload.name) / stamp;
  for (int count = 2; !fs::create_directory(root / own); ++count) {
    own.replace_filename(fmt::format("{}-{}", stamp, count));
  }
  fs::create_directory(root / own / "node-logs");
  // The link is a convenience: anything else of that name stays, as does another test's link.
  std::error_code ignored;
  if (fs::is_symlink(root / "latest", ignored)) fs::remove(root / "latest", ignored);
  fs::create_directory_symlink(own, root / "latest", ignored);
  return root / own;
}

}  // namespace

Store::Store(const Plan& plan) : plan_(plan), logs_(plan.node_count()) {
  try {
    folder_ = make_test_folder(plan);
  } catch (const fs::filesystem_error& error) {
    throw InputError("--store: cannot make a folder in {}: {}", in_quotes(plan.store),
                     error.code().message());
  }
  history_.open(folder_ + "/history.jsonl");
}

std::string Store::log_path(Vertex node) const {
  return fmt::format("{}/node-logs/{}.log", folder_, plan_.names[node]);
}

std::string Store::log_tail(Vertex node) const {
  constexpr std::uintmax_t most_bytes = 1'000;
  const std::uintmax_t size = size_of(log_path(node));
  std::string tail = part_of(log_path(node), size - std::min(size, most_bytes), most_bytes);
  if (size > most_bytes) tail.erase(0, tail.find('\n') + 1);
  return std::string(trim(tail));
}

void Store::tend_logs() {
  constexpr std::uintmax_t most_at_once = 1U << 18U;
  for (Vertex node = 0; node < plan_.node_count(); ++node) {
    const std::string path = log_path(node);
    const std::uintmax_t size = size_of(path);
    if (plan_.logs.standard_error && size > logs_[node].shown) {
      std::string text =
          part_of(path, logs_[node].shown, std::min(size - logs_[node].shown, most_at_once));
      // An unfinished line waits, unless it is too long.
      if (text.size() < most_at_once || text.find('\n') != std::string::npos) {
        text.erase(text.rfind('\n') + 1);
      }
      logs_[node].shown += text.size();
      for (const std::string_view line : split(text, '\n')) {
        if (!line.empty()) log_line(fmt::format("{}: {}", plan_.names[node], printable(line)));
      }
    }
    if (size > longest_log) cut_log(node);
  }
}

// The node goes on appending meanwhile, so nothing may be written at the end of its file.
void Store::cut_log(Vertex node) {
  const std::string path = log_path(node);
  Log& log = logs_[node];
  if (log.kept == 0) {
    constexpr std::string_view mark = "\n[Locus has cut out the middle of this log here]\n";
    write_at(path, kept_beginning, mark);
    log.kept = kept_beginning + mark.size();
  }
  log.end = part_of(path, size_of(path) - least_kept_end, 2 * least_kept_end);
  fs::resize_file(path, log.kept);
  log.shown = std::min(log.shown, log.kept);
}

std::vector<std::string> Store::close_logs() {
  tend_logs();
  std::vector<std::string> notes;
  for (Vertex node = 0; node < plan_.node_count(); ++node) {
    const std::string path = log_path(node);
    const Log& log = logs_[node];
    if (log.kept == 0) continue;
    if (size_of(path) < log.kept + least_kept_end) {
      write_at(path, log.kept, log.end + part_of(path, log.kept, least_kept_end));
    }
    notes.push_back(plan_.names[node] + ".log passed 256 MiB; its beginning and its end are kept");
  }
  return notes;
}

void Store::add_to_history(const Body& operation) {
  history_ << operation.dump() << '\n' << std::flush;
  if (!history_) throw Refusal("cannot write {}", in_quotes(folder_ + "/history.jsonl"));
}

}  // namespace locus::maelstrom
