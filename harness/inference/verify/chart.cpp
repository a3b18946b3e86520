#include "locus/harness/inference/verify/chart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr std::size_t bar_width = 32;
constexpr std::size_t widest_label = 24;

/// Lengths and places are fractions of the full width.
class Bar {
 public:
  explicit Bar(double length) : cells_(bar_width + 1, " ") {
    std::fill_n(cells_.begin(), cell_at(length), "━");
  }

  void mark(double place, const char* on_bar, const char* off_bar) {
    std::string& cell = cells_[cell_at(place)];
    cell = cell == "━" ? on_bar : off_bar;
  }

  std::string text() const {
    const std::string line = join(cells_, "");
    return line.substr(0, line.find_last_not_of(' ') + 1);
  }

 private:
  static std::size_t cell_at(double place) {
    return static_cast<std::size_t>(std::lround(std::clamp(place, 0.0, 1.0) * bar_width));
  }

  std::vector<std::string> cells_;
};

}  // namespace

std::string frequency_chart(const std::vector<Frequency>& rows) {
  double largest = 0;
  std::size_t width = 0;
  std::vector<std::string> labels;
  for (const Frequency& row : rows) {
    largest = std::max(largest, std::max(row.exact, row.sampled) / static_cast<double>(row.states));
    const std::string label = printable(row.label);
    labels.push_back(label.size() > widest_label ? fmt::format("{:.{}}…", label, widest_label - 1)
                                                 : label);
    width = std::max(width, std::min(label.size(), widest_label));
  }
  // A group's sum rises with its size, and would show a step in a uniform law.
  const bool is_grouped = std::ranges::any_of(rows, [](const auto& it) { return it.states > 1; });
  std::string chart = fmt::format("{:{}}  {:>8}  {:>8}  ━ sampled  │ exact{}\n", "", width + 1,
                                  "exact", "sampled", is_grouped ? ", per state" : "");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double full = largest * static_cast<double>(rows[i].states);
    Bar bar(rows[i].sampled / full);
    bar.mark(rows[i].exact / full, "┿", "│");
    chart += fmt::format("{:{}}  {:8.5f}  {:8.5f}  {}\n", labels[i], width + 1, rows[i].exact,
                         rows[i].sampled, bar.text());
  }
  return chart;
}

std::string curve_chart(const std::vector<CurvePoint>& points, double noise_floor) {
  const double decades = std::ceil(-std::log10(std::clamp(noise_floor / 2, 1e-6, 0.1)));
  const auto place = [&](double distance) {
    return 1 + std::log10(std::max(distance, 1e-300)) / decades;
  };
  std::string chart = fmt::format(
      "iterations  measured     bound  ━ measured  ┊ noise  ◆ bound  (log, {:g} to 1)\n",
      std::pow(10, -decades));
  for (const CurvePoint& point : points) {
    Bar bar(place(point.total_variation));
    bar.mark(place(noise_floor), "┿", "┊");
    if (point.bound) bar.mark(place(*point.bound), "◆", "◆");
    chart += fmt::format("{:>10}  {:8.5f}  {:>8}  {}\n", with_commas(point.iterations),
                         point.total_variation,
                         point.bound ? fmt::format("{:.3g}", *point.bound) : "none", bar.text());
  }
  return chart;
}

}  // namespace locus
