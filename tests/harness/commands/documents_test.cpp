#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <regex>

#include "locus/models/base/text.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

// A page's `sh` blocks are run in order in one fresh folder, which has a copy of examples/. A
// command that ends in "# exits N" must end with that status. A block whose first line is a comment
// that names a file, as in "# lossy.toml", is saved there. `console` blocks are for what installs,
// builds, serves or takes minutes; the files and options that they name must exist.

using namespace locus;
using namespace locus::test;
namespace fs = std::filesystem;

namespace {

struct CodeBlock {
  std::string language;
  std::string text;
};

std::vector<std::string> pages() {
  std::vector<std::string> found{"README.md"};
  for (const auto& entry : fs::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

std::vector<CodeBlock> blocks_of(const std::string& page) {
  std::vector<CodeBlock> blocks;
  bool is_inside = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      is_inside = !is_inside;
      if (is_inside) blocks.push_back({std::string(line.substr(3))});
    } else if (is_inside) {
      blocks.back().text += std::string(line) + '\n';
    }
  }
  return blocks;
}

std::vector<std::string> matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

Outcome follow(const std::string& page) {
  const ScratchFolder folder;
  fs::copy("examples", folder.path("examples"), fs::copy_options::recursive);
  // scripts/run would build the program, which is built, and scripts/test is what is running.
  fs::create_directory(folder.path("scripts"));
  fs::create_symlink(program_path(), folder.path("scripts/run"));
  fs::create_symlink("/bin/true", folder.path("scripts/test"));
  std::string script =
      fmt::format("export PYTHONPATH=$PWD/python; cd {}; set -ex\n", folder.path());
  for (const auto& [language, text] : blocks_of(page)) {
    const auto names = matches(text, R"(^# ([\w-]+\.\w+)\n)");
    if (language != "sh" && !names.empty()) folder.write(names.front(), text);
    if (language != "sh") continue;
    script += std::regex_replace(text, std::regex(R"( +# exits (\d+)\n)"),
                                 " && exit 1 || test $$? = $1\n");
  }
  return shell(script);
}

}  // namespace

TEST_CASE("every command in the README and the docs works as written", "[slow]") {
  const std::string page = GENERATE(from_range(pages()));
  const Outcome outcome = follow(contents_of(page));
  CAPTURE(page, outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("a page whose command fails, or does not fail as it says, is caught") {
  CHECK(follow("```sh\nlocus info --graph cycle:0\ntrue\n```\n").status != 0);
  CHECK(follow("```sh\nlocus info --graph cycle:4 # exits 1\n```\n").status != 0);
  CHECK(follow("```sh\nlocus info --graph cycle:0 # exits 2\n```\n").status == 0);
}

TEST_CASE("the links, scripts and options that the pages name exist") {
  const std::string help = shell("locus --manual | tr -d '\\\\&'").out + " --help";
  for (const std::string& page : pages()) {
    const std::string text = contents_of(page);
    CAPTURE(page);
    for (const std::string& link : matches(text, R"(\]\((?!http)([^)#]+))")) {
      CAPTURE(link);
      CHECK(fs::exists(fs::path(page).parent_path() / link));
    }
    for (const std::string& path : matches(text, R"([\s`]((?:scripts|examples)/[\w./-]*\w))")) {
      CAPTURE(path);
      CHECK(fs::exists(path));
    }
    for (const CodeBlock& block : blocks_of(text)) {
      if (block.language != "console") continue;
      for (const std::string& line : matches(block.text, R"((locus \w.*))")) {
        for (const std::string& option : matches(line, R"( (--[\w-]+))")) {
          CHECK_THAT(help, Catch::Contains(option));
        }
      }
    }
  }
}
