#include <algorithm>
#include <filesystem>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/hosting/library.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

namespace embedded {
std::string_view starter_python();
std::string_view starter_cpp();
std::string_view starter_cmake();
}  // namespace embedded

namespace {

namespace fs = std::filesystem;

/// The starters are the examples of flooding, and call their files "flood".
std::string renamed(std::string_view starter, const std::string& name) {
  std::string text(starter);
  for (const std::string_view use :
       {"flood.py", "flood.cpp", "flood.so", "flood LANG", "(flood "}) {
    for (std::size_t at = 0; (at = text.find(use, at)) != std::string::npos; at += name.size()) {
      at += use.find('f');
      text.replace(at, std::string_view("flood").size(), name);
    }
  }
  return text;
}

/// Files to write, and the commands that then run them.
struct Starter {
  std::vector<std::pair<fs::path, std::string>> files;
  std::vector<std::string> next;
};

void require_absent(const fs::path& path) {
  std::error_code absent;
  if (fs::exists(fs::symlink_status(path, absent))) {
    throw InputError("{} already exists, and is left as it is", in_quotes(path.string()));
  }
}

void write_starter(const Starter& starter, Report& report) {
  std::error_code reported_by_the_file;
  fs::create_directories(starter.files[0].first.parent_path(), reported_by_the_file);
  std::vector<std::string> written;
  for (const auto& [path, text] : starter.files) {
    OutputFile file(path);
    file.write(text);
    file.commit();
    written.push_back(path);
  }
  report.set_texts("files", written);
  report.line("written", join(written, ", "));
  report.set_texts("next", starter.next);
  for (const std::string& command : starter.next)
    report.line(&command == starter.next.data() ? "next" : "", command);
}

Starter flood_starter(const fs::path& target, const std::string& name, bool in_cpp) {
  Starter starter{{{target, renamed(embedded::starter_python(), name)}}, {}};
  std::vector<std::string>& next = starter.next;
  fs::path protocol = target;
  if (in_cpp) {
    starter.files = {{target / (name + ".cpp"), renamed(embedded::starter_cpp(), name)},
                     {target / "CMakeLists.txt", renamed(embedded::starter_cmake(), name)}};
    const std::string build = shell_word((target / "build").string());
    const fs::path home = fs::read_symlink("/proc/self/exe").parent_path();
    const std::string prefix = home.filename() == "bin" ? home.parent_path() : home;
    next.push_back(fmt::format("cmake -S {} -B {} -DCMAKE_PREFIX_PATH={}",
                               shell_word(target.string()), build, shell_word(prefix)));
    next.push_back("cmake --build " + build);
    protocol = target / "build" / (name + ".so");
  }
  next.push_back(fmt::format("locus run --graph torus:4x4 --protocol {} --check flood --loss 10%",
                             shell_word(protocol.string())));
  return starter;
}

Starter library_starter(const fs::path& target, const LibraryProtocol& protocol) {
  Starter starter{{{target, module_source(library_module(protocol.name))}}, {}};
  std::string checker(protocol.checker);
  if (const std::string module = library_checker_module(checker); !module.empty()) {
    checker = target.parent_path() / (target.stem().string() + "_check.py");
    require_absent(checker);
    starter.files.emplace_back(checker, module_source(module));
  }
  starter.next.push_back(fmt::format("locus run {} --protocol {} --check {}",
                                     protocol.needs.example, shell_word(target.string()),
                                     shell_word(checker)));
  return starter;
}

/// Null without --from.
const LibraryProtocol* read_original(Settings& settings) {
  std::vector<std::string> names;
  for (const LibraryProtocol& protocol : library_protocols()) names.emplace_back(protocol.name);
  const auto place = settings.choice("from", names);
  return place ? &library_protocols()[*place] : nullptr;
}

Job prepare_new(Settings& settings, Report& /*report*/, Monitor& /*monitor*/) {
  if (!settings.has("name")) throw InputError("name the protocol, as in `locus new my_protocol`");
  fs::path target = fs::path(*settings.text("name")).lexically_normal();
  if (!target.has_filename()) target = target.parent_path();
  const std::string extension = extension_of(target);
  const bool has_extension = extension == ".py" || extension == ".cpp";
  const auto language = settings.choice("language", {"python", "cpp", "c++"});
  const bool in_cpp = language ? *language > 0 : extension == ".cpp";
  if (has_extension && in_cpp != (extension == ".cpp")) {
    settings.fail("language", fmt::format("does not fit a name that ends in {}", extension));
  }
  if (has_extension) target.replace_extension();

  const std::string name = target.filename();
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  if (name.empty() || name[0] == '-' || !std::ranges::all_of(name, is_allowed)) {
    throw InputError("{}: a protocol's name is made of letters, digits, _ and -", in_quotes(name));
  }
  if (!in_cpp) target += ".py";
  const LibraryProtocol* original = read_original(settings);
  if (original != nullptr && in_cpp) settings.fail("from", "the library is in Python, not C++");
  require_absent(target);
  const Starter starter = original != nullptr ? library_starter(target, *original)
                                              : flood_starter(target, name, in_cpp);
  return [starter](Report& report, Monitor&) { write_starter(starter, report); };
}

}  // namespace

Command new_command() {
  return {.name = "new",
          .summary = "write a working protocol to start from, in Python or C++",
          .options = {"Starter"},
          .prepare = prepare_new,
          .notes =
              "Examples:\n"
              "  locus new mine                  writes mine.py\n"
              "  locus new mine --from raft      copies Raft to mine.py, with mine_check.py\n"
              "  locus new mine --language cpp   writes the folder mine/, to build with CMake",
          .positional = "name"};
}

}  // namespace locus
