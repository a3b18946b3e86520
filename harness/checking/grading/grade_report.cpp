#include "locus/harness/checking/grading/grade_report.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/harness/runs/scenario.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Without the last digits of 0.1 + 0.2.
std::string points_as_text(double points) {
  return fmt::format("{:.12g}", points);
}

double rounded(double points) {
  return to_number(points_as_text(points)).value_or(points);
}

double possible_points(const std::vector<GradedCase>& cases) {
  double total = 0;
  for (const GradedCase& it : cases) total += it.points;
  return rounded(total);
}

double earned_points(const std::vector<GradedCase>& cases, const GradedSubmission& row) {
  double total = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) total += row.marks[i].passed ? cases[i].points : 0;
  return rounded(total);
}

bool is_graded(const GradedSubmission& row) {
  return std::ranges::all_of(row.marks, &CaseMark::is_graded);
}

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string grades_as_table(const std::vector<GradedCase>& cases,
                            const std::vector<GradedSubmission>& rows) {
  std::vector<std::vector<std::string>> cells{{"submission"}};
  for (const GradedCase& it : cases) cells[0].push_back(printable(it.name));
  cells[0].push_back("of " + points_as_text(possible_points(cases)));
  for (const GradedSubmission& row : rows) {
    std::vector<std::string>& line = cells.emplace_back(1, printable(row.name));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const char* failure = row.marks[i].is_graded ? "FAIL" : "?";
      line.push_back(row.marks[i].passed ? points_as_text(cases[i].points) : failure);
    }
    line.push_back(is_graded(row) ? points_as_text(earned_points(cases, row)) : "?");
  }
  std::vector<std::size_t> widths(cells[0].size());
  for (const auto& line : cells) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], characters_in(line[i]));
  }
  std::string text;
  for (const auto& line : cells) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string room(widths[i] - characters_in(line[i]), ' ');
      text += i == 0 ? line[i] + room : fmt::format("  {}{}", room, line[i]);
    }
    text += '\n';
  }
  return text;
}

Json submission_as_json(const std::vector<GradedCase>& cases, const GradedSubmission& row) {
  Json marks = Json::array();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const CaseMark& mark = row.marks[i];
    Json& json = marks.emplace_back(Json{{"name", cases[i].name},
                                         {"passed", mark.passed},
                                         {"points", mark.passed ? cases[i].points : 0},
                                         {"possible", cases[i].points}});
    if (!mark.is_graded) json["points"] = nullptr;
    if (!mark.passed) json.update({{"reason", mark.reason}, {"replay", mark.replay}});
  }
  return {{"submission", row.name},
          {"passed", std::ranges::all_of(row.marks, &CaseMark::passed)},
          {"points", is_graded(row) ? Json(earned_points(cases, row)) : Json()},
          {"cases", std::move(marks)}};
}

Json submissions_as_json(const std::vector<GradedCase>& cases,
                         const std::vector<GradedSubmission>& rows) {
  Json all = Json::array();
  for (const GradedSubmission& row : rows) all.push_back(submission_as_json(cases, row));
  return all;
}

std::string grades_as_csv(const std::vector<GradedCase>& cases,
                          const std::vector<GradedSubmission>& rows) {
  std::string text = "submission,points,possible";
  for (const char* column : {"points", "reason", "replay"}) {
    for (const GradedCase& it : cases)
      text += ',' + csv_field(fmt::format("{}: {}", it.name, column));
  }
  for (const GradedSubmission& row : rows) {
    text += fmt::format("\n{},{},{}", csv_field(row.name),
                        is_graded(row) ? points_as_text(earned_points(cases, row)) : "",
                        points_as_text(possible_points(cases)));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      text += ',';
      if (row.marks[i].is_graded) text += points_as_text(row.marks[i].passed ? cases[i].points : 0);
    }
    for (const CaseMark& mark : row.marks) text += ',' + csv_field(one_line(mark.reason));
    for (const CaseMark& mark : row.marks) text += ',' + csv_field(mark.replay);
  }
  return text + '\n';
}

/// The student reads this, so it has no replay lines, and no error of the teacher's code.
Json for_gradescope(const std::vector<GradedCase>& cases, const GradedSubmission& row) {
  // Gradescope would add up whatever scores there are, and so count a missing one as 0.
  if (!is_graded(row)) {
    return {{"output",
             "This could not be graded, which may not be your fault. Please tell your teacher."},
            {"output_format", "text"}};
  }
  Json tests = Json::array();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const CaseMark& mark = row.marks[i];
    tests.push_back({{"name", printable(cases[i].name)},
                     {"score", mark.passed ? cases[i].points : 0},
                     {"max_score", cases[i].points},
                     {"status", mark.passed ? "passed" : "failed"},
                     {"output", mark.passed ? "" : printable_lines(mark.reason)}});
  }
  return {{"score", earned_points(cases, row)},
          {"test_name_format", "text"},
          {"test_output_format", "text"},
          {"tests", std::move(tests)}};
}

/// For an element or an attribute. XML has no way to write control characters or broken UTF-8.
std::string xml_text(std::string_view text) {
  std::string safe =
      Json::parse(Json(printable_lines(text)).dump(-1, ' ', false, Json::error_handler_t::replace));
  for (const auto& [sign, escape] : {std::pair{"&", "&amp;"},
                                     {"<", "&lt;"},
                                     {">", "&gt;"},
                                     {"\"", "&quot;"},
                                     {"\uFFFE", "\uFFFD"},
                                     {"\uFFFF", "\uFFFD"}}) {
    boost::replace_all(safe, sign, escape);
  }
  return safe;
}

/// A suite for each submission. A case that was not graded is an error, and not a failure.
std::string grades_as_junit(const std::vector<GradedCase>& cases,
                            const std::vector<GradedSubmission>& rows) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const GradedSubmission& row : rows) {
    const std::string name = xml_text(printable(row.name));
    const auto errors = std::ranges::count(row.marks, false, &CaseMark::is_graded);
    text += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n    <properties>\n",
        name, cases.size(), std::ranges::count(row.marks, false, &CaseMark::passed) - errors,
        errors);
    const auto add_property = [&](const char* key, double points) {
      text +=
          fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", key, points_as_text(points));
    };
    if (errors == 0) add_property("points", earned_points(cases, row));
    add_property("possible", possible_points(cases));
    text += "    </properties>\n";
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const CaseMark& mark = row.marks[i];
      text += fmt::format(R"(    <testcase classname="{}" name="{}")", name,
                          xml_text(printable(cases[i].name)));
      text += mark.passed
                  ? "/>\n"
                  : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                                mark.is_graded ? "failure" : "error",
                                xml_text(mark.reason.substr(0, mark.reason.find('\n'))),
                                xml_text(trim(mark.reason + '\n' + mark.replay)));
    }
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

/// That is more likely the checker's mistake, or the case's, than everybody's.
bool all_fail_alike(const std::vector<GradedSubmission>& rows, std::size_t i) {
  return rows.size() > 1 && std::ranges::all_of(rows, [&](const GradedSubmission& row) {
           return !row.marks[i].passed && row.marks[i].is_graded &&
                  row.marks[i].reason == rows[0].marks[i].reason;
         });
}

}  // namespace

void report_grades(Report& report, const std::vector<GradedCase>& cases,
                   const std::vector<GradedSubmission>& rows) {
  report.set_number("possible", possible_points(cases));
  report.json()["submissions"] = submissions_as_json(cases, rows);
  report.block(grades_as_table(cases, rows));
  std::size_t failed = 0;
  for (const GradedSubmission& row : rows) {
    failed += std::ranges::all_of(row.marks, &CaseMark::passed) ? 0 : 1;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const CaseMark& mark = row.marks[i];
      if (mark.passed) continue;
      report.block(fmt::format("\n{}, {}{}\n  {}\n", printable(row.name), printable(cases[i].name),
                               mark.is_graded ? "" : ": not graded",
                               printable_lines(mark.reason, "  ")));
      if (!mark.replay.empty()) report.block(fmt::format("  {}\n", printable(mark.replay)));
    }
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!all_fail_alike(rows, i)) continue;
    report.note(fmt::format("all submissions fail {} in the same words; is the checker right?",
                            in_quotes(cases[i].name)));
  }
  for (const GradedCase& it : cases) {
    if (it.skips_conditions)
      report.note(fmt::format("case {}: {}", in_quotes(it.name), conditions_need_within));
  }
  if (const auto open = rows.size() - std::ranges::count_if(rows, is_graded); open > 0) {
    return report.fail(ExitStatus::cannot_be_met,
                       fmt::format("{} of {} could not be graded in every case", with_commas(open),
                                   counted(rows.size(), "submission")));
  }
  if (failed == 0) return;
  report.fail(ExitStatus::check_failed, fmt::format("{} of {} failed a case", with_commas(failed),
                                                    counted(rows.size(), "submission")));
}

std::string grades_as(GradeFormat format, const std::vector<GradedCase>& cases,
                      const std::vector<GradedSubmission>& rows) {
  if (format == GradeFormat::csv) return grades_as_csv(cases, rows);
  if (format == GradeFormat::junit) return grades_as_junit(cases, rows);
  const Json json = format == GradeFormat::gradescope
                        ? for_gradescope(cases, rows.at(0))
                        : Json{{"possible", possible_points(cases)},
                               {"submissions", submissions_as_json(cases, rows)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace locus
