#include "locus/models/gibbs/cnf.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

std::optional<std::int64_t> to_literal(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::int64_t literal = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), literal);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return literal;
}

/// Over `negated` variables that appear negated, and then the others.
Table clause_table(std::uint32_t size, std::uint32_t negated) {
  if (negated == 0) return Table::count(size, 1, size);
  if (negated == size) return Table::count(size, 0, size - 1);
  std::vector<Weight> weights(std::size_t{1} << size);
  weights[weights.size() - (std::size_t{1} << (size - negated))] = Weight::of(0);
  return Table::dense(std::vector<Value>(size, 2), std::move(weights));
}

class CnfReader {
 public:
  CnfReader(std::string_view source, const GraphLimits& limits)
      : source_(printable(source)), limits_(limits) {}

  ModelBuilder read(std::string_view text, Monitor& monitor) && {
    // DIMACS lets the last clause go without its 0. Then only its line's end shows it to be whole.
    const std::size_t last = text.find_last_not_of(" \t");
    const bool ends_line = last != text.npos && text[last] == '\n';
    while (!text.empty()) {
      if (++line_ % 4096 == 0) monitor.check();
      std::string_view rest = take_line(text);
      const std::string_view whole = rest;
      const std::string first = lower_case(take_word(rest));
      if (first.empty()) continue;
      // SATLIB's files end with a line "%" and a line "0".
      if (first == "%" && builder_ && take_word(rest).empty()) break;
      if (first == "c") {
        read_comment(rest);
      } else if (first == "p") {
        read_header(rest);
      } else if (first == "cr" && to_literal(take_word(rest))) {
        refuse("projected");
      } else if (first[0] != 'c' && first[0] != '#' && first[0] != '%') {
        reject_dialect(first);
        read_literals(whole);
      }
    }
    if (!builder_) throw InputError("{}: there is no line \"p cnf VARIABLES CLAUSES\"", source_);
    if (!clause_.empty() && found_ < promised_ && !ends_line) {
      fail("the file ends within a clause; if it was not cut short, end that with 0");
    }
    if (!clause_.empty()) end_clause();
    if (found_ != promised_) {
      throw InputError("{}: the header announces {}, but the file has {}", source_,
                       counted(promised_, "clause"), with_commas(found_));
    }
    const std::int64_t count = builder_->variable_count();
    if (shown_ &&
        (std::ssize(*shown_) != count || *shown_->begin() != 1 || *shown_->rbegin() != count)) {
      line_ = shown_line_;
      refuse("projected");
    }
    return std::move(*builder_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("{}:{}: {}", source_, line_, cause);
  }
  [[noreturn]] void refuse(std::string_view dialect) const {
    throw Refusal(
        "{}:{}: this is {} CNF; only plain CNF is read, where every variable counts and "
        "every solution weighs 1",
        source_, line_, dialect);
  }

  void reject_dialect(const std::string& word) const {
    if (word == "w" || word == "h") refuse("weighted");
    if (word == "vp") refuse("projected");
    if (word == "a" || word == "e") refuse("quantified");
    if (word == "x" || (word[0] == 'x' && to_literal(word.substr(1)))) refuse("XOR");
  }

  /// Model counters take their instructions from comments.
  void read_comment(std::string_view rest) {
    const std::string key = lower_case(take_word(rest));
    if (key == "ind" || key == "ind:") return read_projection(rest);
    const std::string word = lower_case(take_word(rest));
    if (key == "p" && word == "show") return read_projection(rest);
    if ((key == "p" && word == "weight") || ((key == "weights" || key == "w") && to_number(word)) ||
        (key == "must" && word == "multiply") ||
        (key == "t" && (word == "wmc" || word == "pwmc"))) {
      refuse("weighted");
    }
  }

  void read_projection(std::string_view rest) {
    if (std::string_view ahead = rest; !to_literal(take_word(ahead))) return;
    if (!shown_) shown_.emplace();
    shown_line_ = line_;
    while (const auto variable = to_literal(take_word(rest))) {
      if (*variable != 0) shown_->insert(*variable);
    }
  }

  void read_header(std::string_view rest) {
    if (builder_) fail("a second line begins with p");
    const std::string kind = lower_case(take_word(rest));
    if (kind == "wcnf" || kind == "pwcnf") refuse("weighted");
    if (kind == "pcnf") refuse("projected");
    if (kind == "edge" || kind == "col" || kind == "sp")
      fail("this is a graph; give it to --graph");
    const auto variables = to_count(take_word(rest));
    const auto clauses = to_count(take_word(rest));
    if (kind != "cnf" || !variables || !clauses || !take_word(rest).empty()) {
      fail("the header must be \"p cnf VARIABLES CLAUSES\"");
    }
    if (*variables == 0) fail("the formula has no variables");
    limits_.check(source_, static_cast<double>(*variables), 0);
    builder_.emplace(static_cast<Variable>(*variables), 2);
    promised_ = *clauses;
  }

  void read_literals(std::string_view rest) {
    if (!builder_) fail("the line \"p cnf VARIABLES CLAUSES\" must come before the clauses");
    const std::int64_t count = builder_->variable_count();
    for (auto word = take_word(rest); !word.empty() && word != "c"; word = take_word(rest)) {
      const auto literal = to_literal(word);
      if (!literal) fail(fmt::format("{} is no literal, such as 3 or -3", in_quotes(word)));
      if (*literal < -count || *literal > count) {
        fail(fmt::format("the literal {} is past the header's {}", *literal,
                         counted(count, "variable")));
      }
      *literal == 0 ? end_clause() : clause_.push_back(*literal);
    }
  }

  void end_clause() {
    ++found_;
    // With the negated ones first, clauses of one shape share a table.
    std::vector<std::int64_t> literals = std::exchange(clause_, {});
    std::ranges::sort(literals);
    literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
    std::vector<Variable> scope;
    std::uint32_t negated = 0;
    for (const std::int64_t literal : literals) {
      if (std::ranges::binary_search(literals, -literal)) return;
      negated += literal < 0 ? 1 : 0;
      scope.push_back(static_cast<Variable>((literal < 0 ? -literal : literal) - 1));
    }
    const auto size = static_cast<std::uint32_t>(scope.size());
    if (size > widest_mixed_clause && negated > 0 && negated < size) {
      throw Refusal("{}:{}: a clause has {} literals of both signs; the limit is {}", source_,
                    line_, size, widest_mixed_clause);
    }
    const auto [place, is_new] = tables_.try_emplace({size, negated});
    if (is_new) place->second = builder_->add_table(clause_table(size, negated));
    builder_->add_factor(scope, place->second);
  }

  std::string source_;
  GraphLimits limits_;
  std::size_t line_ = 0;
  std::optional<ModelBuilder> builder_;
  std::uint64_t promised_ = 0;
  std::uint64_t found_ = 0;
  std::vector<std::int64_t> clause_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, TableIndex> tables_;
  /// The variables that a projection keeps. One that keeps them all changes nothing.
  std::optional<std::set<std::int64_t>> shown_;
  std::size_t shown_line_ = 0;
};

}  // namespace

bool looks_like_cnf(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string word = lower_case(take_word(line));
    if (!word.empty() && word[0] != '#' && word[0] != '%') return word == "c" || word == "p";
  }
  return false;
}

ModelBuilder parse_cnf(std::string_view text, std::string_view source, const GraphLimits& limits,
                       Monitor& monitor) {
  return CnfReader(source, limits).read(text, monitor);
}

}  // namespace locus
