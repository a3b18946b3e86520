#pragma once

#include "harness/faults/workshop.hpp"

namespace locus::test {

constexpr std::string_view good_flood = R"(
    def on_start(self):
        if self.is_root: self.on_message(0, 1)
    def on_message(self, port, message):
        if not self.output: self.output = 1; self.broadcast(1))";

constexpr std::string_view flood_checker =
    "def check(graph, outputs):\n    if not all(outputs): return 'not all heard'\n";

/// Writes check.py unless it is there. `before` is for the shell. Adds `exit` and `err`.
inline json grade_in(const Workshop& shop, const std::string& arguments,
                     const std::string& before = "") {
  if (!std::filesystem::exists(shop.path("check.py"))) shop.write("check.py", flood_checker);
  const Outcome outcome = shell(fmt::format("cd {} && {} locus grade --json --check check.py {}",
                                            shop.path(), before, arguments));
  json result = json::parse(outcome.out);
  result["exit"] = outcome.status;
  result["err"] = outcome.err;
  return result;
}

/// A workshop with a.toml, whose one case reads graph.txt.
struct Course : Workshop {
  Course() {
    write("graph.txt", "0 1\n1 2\n");
    write("a.toml", "[[case]]\ngraph = 'graph.txt'\n");
  }

  void put(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write(name, text);
  }
  /// A right solution, which also runs `rest` when it is loaded.
  void hand_in(const std::string& name, std::string_view rest = "") const {
    put(name, "");
    protocol(good_flood, rest, name);
  }

  json grade(const std::string& arguments, const std::string& before = "") {
    result = grade_in(*this, "a.toml " + arguments, before);
    UNSCOPED_INFO(result);
    json points = json::array();
    for (const json& row : result["submissions"]) points.push_back(row["points"]);
    return points;
  }
  std::string reason(std::size_t row) const {
    return result["submissions"][row]["cases"][0].value("reason", "");
  }

  json result;
};

}  // namespace locus::test
