#include "harness/grading/course.hpp"

namespace locus::test {

TEST_CASE_METHOD(Course, "results.json is Gradescope's, for one submission") {
  write("a.toml",
        "[[case]]\nname = '<b>one'\ngraph = 'path:1'\npoints = 0.1\n"
        "[[case]]\ngraph = 'path:1'\npoints = 0.2\n[[case]]\ngraph = 'path:3'\npoints = 4\n");
  put("submission/p.py", "");
  protocol("\n    def on_start(self): self.output = self.is_root", "", "submission/p.py");
  hand_in("good.py");
  grade("submission --out results.json");
  const json results = json::parse(contents_of(path("results.json")));
  CHECK((results["score"] == 0.3 && results["test_output_format"] == "text" &&
         results["test_name_format"] == "text"));
  CHECK(results["tests"][0] == json{{"name", "<b>one"},
                                    {"score", 0.1},
                                    {"max_score", 0.1},
                                    {"status", "passed"},
                                    {"output", ""}});
  const json& failed = results["tests"][2];
  CHECK((failed["score"] == 0 && failed["max_score"] == 4 && failed["status"] == "failed"));
  CHECK_THAT(failed["output"], Contains("not all heard"));

  CHECK_THAT(grade_in(*this, "a.toml submission good.py --out results.json")["error"],
             Contains("holds one submission"));
  grade("submission good.py --out grades.json");
  const json all = json::parse(contents_of(path("grades.json")));
  CHECK((all["submissions"] == result["submissions"] && all["possible"] == 4.3));
  CHECK(all["submissions"][0]["cases"][2]["possible"] == 4);
  CHECK(grade_in(*this, "a.toml good.py --out grades.txt")["exit"] == 2);
}

TEST_CASE_METHOD(Course,
                 "Gradescope gets no score, and none of the checker, if a case is not graded") {
  write("a.toml", "[[case]]\ngraph = 'path:2'\n[[case]]\ngraph = 'path:3'\n");
  write("check.py", "def check(graph, outputs):\n    if len(outputs) == 3: the_secret\n");
  write("results.json", R"({"score": 2})");
  hand_in("good.py");
  grade("good.py --out results.json");
  CHECK(result["exit"] == 3);
  CHECK_THAT(contents_of(path("results.json")),
             Contains("could not be graded") && !Contains("score") && !Contains("secret"));
}

TEST_CASE_METHOD(Course,
                 "JUnit's XML tells failures from what was not graded, and keeps text as text") {
  hand_in("good\xff.py");
  hand_in("<\"&.py", R"(raise ValueError("]]></failure>\x1b\uffff"))");
  hand_in("lacking.py", "import not_installed");
  grade("good*.py '<'*.py lacking.py --out grades.xml");
  write("read.py", R"(import json, xml.etree.ElementTree as tree
print(json.dumps([[suite.attrib, {it.get("name"): it.get("value") for it in suite.iter("property")},
                   [[it.tag, it.text] for it in suite.find("testcase")]]
                  for suite in tree.parse("grades.xml").getroot()])))");
  const json suites = json::parse(shell("cd " + path() + " && python3 read.py").out);
  CHECK(
      suites[0] ==
      json::parse(
          R"([{"name": "good\uFFFD.py", "tests": "1", "failures": "0", "errors": "0"}, {"points": "1", "possible": "1"}, []])"));
  CHECK((suites[1][0]["name"] == "<\"&.py" && suites[1][0]["failures"] == "1" &&
         suites[1][1]["points"] == "0"));
  CHECK(suites[1][2][0][0] == "failure");
  CHECK_THAT(suites[1][2][0][1], Contains("]]></failure>\\x1b") && Contains("locus run"));
  CHECK((suites[2][0]["errors"] == "1" && suites[2][0]["failures"] == "0" &&
         suites[2][2][0][0] == "error"));
  CHECK(!suites[2][1].contains("points"));
}

}  // namespace locus::test
