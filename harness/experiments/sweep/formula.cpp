#include "locus/harness/experiments/sweep/formula.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "locus/harness/experiments/sweep/measures.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// How often the logarithm must be taken to reach 1.
double log_star(double number) {
  int times = 0;
  for (; number > 1; ++times) number = std::log2(number);
  return times;
}

struct MathFunction {
  std::string_view typed;
  std::string_view shown;
  double (*apply)(double);
};

constexpr auto binary_log = [](double number) { return std::log2(number); };
constexpr auto decimal_log = [](double number) { return std::log10(number); };
constexpr auto square_root = [](double number) { return std::sqrt(number); };

/// None is the start of a later one.
constexpr std::array<MathFunction, 13> math_functions{
    {{"log*", "log*", log_star},
     {"log10", "log₁₀", decimal_log},
     {"log_10", "log₁₀", decimal_log},
     {"log₁₀", "log₁₀", decimal_log},
     {"log2", "log₂", binary_log},
     {"log_2", "log₂", binary_log},
     {"log₂", "log₂", binary_log},
     {"log", "log₂", binary_log},
     {"lg", "log₂", binary_log},
     {"ln", "ln", [](double number) { return std::log(number); }},
     {"sqrt", "√", square_root},
     {"√", "√", square_root},
     {"exp", "exp", [](double number) { return std::exp(number); }}}};

using Synonym = std::pair<std::string_view, std::string_view>;
constexpr std::array<Synonym, 3> column_letters{
    {{"n", "vertices"}, {"m", "edges"}, {"Δ", "max_degree"}}};
constexpr std::array<Synonym, 14> math_signs{{{"**", "^"},
                                              {"^", "^"},
                                              {"*", "*"},
                                              {"·", "*"},
                                              {"⋅", "*"},
                                              {"×", "*"},
                                              {"/", "/"},
                                              {"+", "+"},
                                              {"-", "-"},
                                              {"−", "-"},
                                              {"(", "("},
                                              {")", ")"},
                                              {"²", "²"},
                                              {"³", "³"}}};

/// A part of a formula.
struct Subformula {
  /// How tightly it holds together, from least to most.
  enum class Bond : std::uint8_t { sum, product, call, power, atom };

  std::string text;
  Bond bond = Bond::atom;
  std::function<double(const Formula::Row&)> value;

  /// In brackets, if it is looser than that.
  std::string at_least(Bond least) const { return bond < least ? '(' + text + ')' : text; }
};

struct FormulaToken {
  /// One of the math_signs, or else it is a function or an operand.
  std::string_view sign;
  const MathFunction* function = nullptr;
  Subformula operand;
  bool is_number = false;
};

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

std::string as_column_name(std::string_view text) {
  std::string name = lower_case(text);
  std::ranges::replace(name, '-', '_');
  return name;
}

class FormulaScanner {
 public:
  FormulaScanner(const std::vector<std::string>& columns, std::string_view text, Formula& formula)
      : columns_(columns), text_(text), formula_(formula) {}

  std::vector<FormulaToken> scan() && {
    while (!(rest_ = trim(rest_)).empty()) {
      const bool starts_word = rest_.data() == text_.data() || !is_in_word(rest_.data()[-1]) ||
                               tokens_.back().is_number || !is_in_word(rest_[0]);
      if (starts_word)
        word_ = rest_.substr(
            0,
            std::max<std::size_t>(1, std::ranges::find_if_not(rest_, is_in_word) - rest_.begin()));
      // Within a word, as in nlogn, there are only letters and functions.
      if (starts_word && (take_column() || take_number())) continue;
      if (!take_symbol()) refuse_word();
    }
    if (!has_column_) throw InputError("{} names no column", in_quotes(text_));
    return std::move(tokens_);
  }

 private:
  /// The longest that fits, since a measure's name may hold blanks and signs.
  bool take_column() {
    std::optional<std::size_t> best;
    const auto rank = [&](std::size_t i) {
      return std::pair(columns_[i].size(), rest_.starts_with(columns_[i]));
    };
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::size_t size = columns_[i].size();
      if (as_column_name(rest_.substr(0, size)) != as_column_name(columns_[i])) continue;
      if (size < rest_.size() && is_in_word(rest_[size])) continue;
      if (!best || rank(i) > rank(*best)) best = i;
    }
    if (!best) return false;
    const std::string_view typed = rest_.substr(0, columns_[*best].size());
    // The sweep's own `error` is words, so a plot means the checker's.
    const std::size_t measured = place_of(std::string(checker_prefix) + "error");
    add_column(typed, typed == "error" && measured < columns_.size() ? measured : *best);
    return true;
  }

  bool take_number() {
    if (rest_.find_first_of("0123456789.") != 0) return false;
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc()) return false;
    tokens_.push_back({.operand = {.text = std::string(rest_.begin(), end),
                                   .value = [number](const Formula::Row&) { return number; }},
                       .is_number = true});
    rest_ = {end, rest_.end()};
    return true;
  }

  bool take_symbol() {
    for (const MathFunction& function : math_functions) {
      if (lower_case(rest_.substr(0, function.typed.size())) != function.typed) continue;
      tokens_.push_back({.function = &function});
      rest_.remove_prefix(function.typed.size());
      return true;
    }
    for (const auto& [letter, column] : column_letters) {
      if (!rest_.starts_with(letter)) continue;
      const std::string meaning = fmt::format("{} is {}", letter, column);
      if (std::ranges::count(formula_.legend, meaning) == 0) formula_.legend.push_back(meaning);
      add_column(letter, place_of(column));
      return true;
    }
    for (const auto& [typed, sign] : math_signs) {
      if (!rest_.starts_with(typed)) continue;
      tokens_.push_back({.sign = sign});
      rest_.remove_prefix(typed.size());
      return true;
    }
    return false;
  }

  void add_column(std::string_view typed, std::size_t column) {
    if (!has_column_) formula_.column = column;
    has_column_ = true;
    tokens_.push_back(
        {.operand = {.text = std::string(typed),
                     .value = [column](const Formula::Row& row) { return row(column); }}});
    rest_.remove_prefix(typed.size());
  }

  std::size_t place_of(std::string_view column) const {
    return std::ranges::find(columns_, column) - columns_.begin();
  }

  [[noreturn]] void refuse_word() const {
    if (!is_in_word(word_[0]))
      throw InputError("{} cannot be read from {} on", in_quotes(text_), in_quotes(rest_));
    const std::string advice = suggestion(as_column_name(word_), columns_);
    throw InputError("the results have no column {}{}", in_quotes(word_),
                     advice.empty() ? "; they have " + join(columns_, ", ") +
                                          ", and measures.NAME for each measure of the checker"
                                    : advice);
  }

  const std::vector<std::string>& columns_;
  std::string_view text_;
  std::string_view rest_ = text_;
  std::string_view word_;
  Formula& formula_;
  std::vector<FormulaToken> tokens_;
  bool has_column_ = false;
};

/// Factors side by side bind more tightly than `/`, as in print: a / n log n is a / (n log n).
class FormulaParser {
 public:
  FormulaParser(std::span<const FormulaToken> tokens, std::string_view text)
      : rest_(tokens), text_(text) {}

  Subformula parse() && {
    Subformula all = sum();
    if (!rest_.empty())
      throw InputError("{} has a stray {}", in_quotes(text_), in_quotes(rest_[0].sign));
    return all;
  }

 private:
  using Bond = Subformula::Bond;

  static double finite_or_nan(double number) { return std::isfinite(number) ? number : NAN; }

  template <class Operation>
  static Subformula combine(std::string text, Bond bond, const Subformula& left,
                            const Subformula& right, Operation operation) {
    return {std::move(text), bond,
            [=, first = left.value, second = right.value](const Formula::Row& row) {
              const auto [one, other] = std::pair(first(row), second(row));
              return std::isnan(one) || std::isnan(other) ? NAN
                                                          : finite_or_nan(operation(one, other));
            }};
  }

  static Subformula times(const Subformula& left, const Subformula& right) {
    return combine(factor_text(left) + " · " + factor_text(right), Bond::product, left, right,
                   std::multiplies());
  }

  static std::string factor_text(const Subformula& factor) {
    return factor.at_least(factor.text.find(" / ") == std::string::npos ? Bond::product
                                                                        : Bond::call);
  }

  static Subformula raised(const Subformula& base, const Subformula& exponent) {
    const std::string top = exponent.text == "2"   ? "²"
                            : exponent.text == "3" ? "³"
                                                   : '^' + exponent.at_least(Bond::atom);
    return combine(base.at_least(Bond::atom) + top, Bond::power, base, exponent,
                   [](double x, double y) { return std::pow(x, y); });
  }

  static Subformula constant(int number) {
    return {std::to_string(number), Bond::atom, [number](const Formula::Row&) { return number; }};
  }

  bool sees(std::string_view sign) const { return !rest_.empty() && rest_[0].sign == sign; }
  bool sees_function() const { return !rest_.empty() && rest_[0].function != nullptr; }
  bool sees_factor() const { return sees("") || sees("("); }
  bool sees_exponent() const { return sees("^") || sees("²") || sees("³"); }
  const FormulaToken& next() { return std::exchange(rest_, rest_.subspan(1))[0]; }
  bool take(std::string_view sign) { return sees(sign) && next().sign == sign; }

  [[noreturn]] void refuse_readings(const char* cure) const {
    throw InputError("{} can be read in two ways; add brackets, as in {}", in_quotes(text_), cure);
  }

  Subformula sum() {
    Subformula all = sees("-") ? Subformula{"", Bond::sum, constant(0).value} : quotient();
    while (sees("+") || sees("-")) {
      const double sign = next().sign == "+" ? 1 : -1;
      const Subformula term = quotient();
      const std::string start = all.text.empty() ? "−" : all.text + (sign > 0 ? " + " : " − ");
      all = combine(start + term.at_least(Bond::product), Bond::sum, all, term,
                    [sign](double x, double y) { return x + (sign * y); });
    }
    return all;
  }

  Subformula quotient() {
    Subformula all = side_by_side();
    while (take("*")) all = times(all, side_by_side());
    while (take("/")) {
      const bool starts_with_number = !rest_.empty() && rest_[0].is_number;
      const Subformula divisor = side_by_side();
      if (starts_with_number && divisor.bond == Bond::product)
        refuse_readings("a / (2 n) or (a / 2) n");
      all = combine(all.at_least(Bond::product) + " / " + divisor.at_least(Bond::call),
                    Bond::product, all, divisor, std::divides());
    }
    if (sees("*")) refuse_readings("a / (b * c) or (a / b) * c");
    return all;
  }

  Subformula side_by_side() {
    Subformula all = factor();
    while (sees_factor()) {
      if (rest_[0].is_number)
        throw InputError("{} lacks a sign before {}", in_quotes(text_), rest_[0].operand.text);
      all = times(all, factor());
    }
    return all;
  }

  Subformula factor() {
    Subformula base = sees_function() ? call() : atom();
    if (!sees_exponent()) return base;
    Subformula power = raised(base, exponent());
    if (sees_exponent()) refuse_readings("a^(b^c) or (a^b)^c");
    return power;
  }

  Subformula exponent() {
    if (!take("^")) return constant(next().sign == "²" ? 2 : 3);
    const bool is_number = !rest_.empty() && rest_[0].is_number;
    Subformula top = atom();
    if (is_number && top.text == "1" && sees("/")) refuse_readings("n^(1/2)");
    if (is_number && sees("/") && rest_.size() > 1 && rest_[1].is_number)
      refuse_readings("n^(3/2) or (n^3)/2");
    return top;
  }

  /// As in log(n), log n, log log n and log^2 n.
  Subformula call() {
    const MathFunction& function = *next().function;
    const std::optional<Subformula> power =
        sees_exponent() ? std::optional(exponent()) : std::nullopt;
    const bool has_brackets = sees("(");
    const Subformula argument = sees_function() ? call() : atom();
    if (!has_brackets && sees_exponent()) refuse_readings("log(n^2) or (log n)^2");
    if (!has_brackets && sees_factor() && !sees_function()) refuse_readings("log(n m) or log(n) m");
    const std::string shown = argument.at_least(function.shown == "√"         ? Bond::atom
                                                : argument.bond == Bond::call ? Bond::call
                                                                              : Bond::atom);
    const Subformula result{
        fmt::format("{}{}{}", function.shown, function.shown == "√" || shown[0] == '(' ? "" : " ",
                    shown),
        Bond::call, [apply = function.apply, inner = argument.value](const Formula::Row& row) {
          const double number = inner(row);
          return std::isnan(number) ? NAN : finite_or_nan(apply(number));
        }};
    return power ? raised(result, *power) : result;
  }

  Subformula atom() {
    if (sees("") && !sees_function()) return next().operand;
    if (!take("("))
      throw InputError(
          "{} lacks a column, a number or a bracket {}", in_quotes(text_),
          rest_.empty()
              ? "at its end"
              : "before " + in_quotes(sees_function() ? rest_[0].function->typed : rest_[0].sign));
    Subformula inner = sum();
    if (!take(")")) throw InputError("{} lacks a closing bracket", in_quotes(text_));
    return inner;
  }

  std::span<const FormulaToken> rest_;
  std::string_view text_;
};

}  // namespace

Formula parse_formula(const std::vector<std::string>& columns, std::string_view text) {
  constexpr std::size_t most_tokens = 200;
  Formula formula;
  const std::vector<FormulaToken> tokens = FormulaScanner(columns, trim(text), formula).scan();
  if (tokens.size() > most_tokens)
    throw InputError("{} has more than {} parts", in_quotes(text), most_tokens);
  Subformula all = FormulaParser(tokens, trim(text)).parse();
  formula.name = std::move(all.text);
  formula.value = std::move(all.value);
  formula.is_column = all.bond == Subformula::Bond::atom;
  return formula;
}

}  // namespace locus
