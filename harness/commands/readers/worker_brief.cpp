#include "locus/harness/commands/readers/worker_brief.hpp"

#include <algorithm>
#include <filesystem>

#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

struct SentOption {
  std::string name;
  std::string origin;
  std::vector<std::string> values;
};

struct SentTable {
  std::string origin;
  std::vector<SentOption> options;
};

SentTable to_sent(const Settings& table) {
  SentTable sent{table.table_origin};
  for (const auto& [name, entry] : table.entries()) {
    if (describes_run(name)) sent.options.push_back({name, entry.origin, entry.values});
  }
  return sent;
}

Settings from_sent(const SentTable& sent) {
  Settings table;
  table.table_origin = sent.origin;
  for (const auto& [name, origin, values] : sent.options) {
    if (!describes_run(name)) throw Refusal("a worker does not take --{}", printable(name));
    for (const std::string& value : values) table.add(name, value, origin);
  }
  return table;
}

}  // namespace

bool runs_code(const Settings& settings) {
  return option_naming_code(settings).has_value();
}

std::optional<std::string> row_order(const std::string& command, const Settings& settings) try {
  if (runs_code(settings)) return std::nullopt;
  FileContents files;
  Settings scratch = settings;
  rewrite_paths(scratch, [&](const std::string& path) {
    std::error_code absent;
    if (std::filesystem::is_regular_file(path, absent)) files[path] = read_text(path);
    return path;
  });
  return pack(Order::row, command, Brief{settings, std::move(files)});
} catch (const Error&) {
  // The row then fails as it would without workers.
  return std::nullopt;
}

void save(Packer& out, const Brief& brief) {
  const Settings& settings = brief.settings;
  out(to_sent(settings), brief.files);
  for (const TableKind& kind : table_kinds()) {
    std::vector<SentTable> tables;
    std::ranges::transform(settings.tables(kind.name), std::back_inserter(tables), to_sent);
    out(tables);
  }
}

void load(Unpacker& in, Brief& brief) {
  brief.settings = from_sent(in.get<SentTable>());
  if (runs_code(brief.settings)) throw Refusal("a worker runs no code that it is sent");
  auto files = in.get<FileContents>();
  for (auto& [path, text] : files) text = clean_text(std::move(text), source_name(path));
  brief.settings.environment.input = InputSource::only(std::move(files));
  for (const TableKind& kind : table_kinds()) {
    std::ranges::transform(in.get<std::vector<SentTable>>(),
                           std::back_inserter(brief.settings.tables(kind.name)), from_sent);
  }
}

}  // namespace locus
