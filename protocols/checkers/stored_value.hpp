#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "locus/models/histories/linearizability.hpp"

namespace locus {

/// Numbers distinct texts, from 0 in the order in which they come.
class TextNumbers {
 public:
  std::int64_t operator()(std::string text);
  const std::string& operator[](std::int64_t number) const { return *texts_[number]; }

 private:
  std::unordered_map<std::string, std::int64_t> numbers_;
  std::vector<const std::string*> texts_;
};

/// A register, or one key of a store. A value is the number of its JSON text, and at first null.
class StoredValue final : public histories::Specification {
 public:
  enum class Kind : std::uint8_t { read, write, append, swap, mismatch };
  /// As a RegisterOperation.
  struct Use {
    Kind kind = Kind::read;
    std::int64_t expected = 0;
    std::int64_t written = 0;
  };

  explicit StoredValue(TextNumbers& values) : values_(values), null_(values("null")) {}

  /// Its id is the number of those before it.
  void add(const Use& use);
  /// After all have been added: these are TimedOperation's. The lineage lasts as this object does.
  bool is_blind(std::size_t id) const;
  std::span<const std::size_t> lineage_of(std::int64_t value);

  State first_state() const override { return null_; }
  std::optional<State> after(State state, std::size_t id, bool minds_result) override;

 private:
  /// The text of a value, without its quotes.
  std::string_view letters_of(std::int64_t value) const;
  std::vector<std::size_t> trace_text(std::string_view text) const;
  bool holds(State state, std::int64_t value) const;

  TextNumbers& values_;
  State null_;
  std::vector<Use> uses_;
  /// A state below 0 is an earlier one and the value that was appended, so no text is copied.
  std::vector<std::pair<State, std::int64_t>> appended_;
  std::map<std::pair<State, std::int64_t>, State> states_of_appended_;
  /// Who may have stored a value, or a text with these letters, or appended that; `several` if more
  /// than one.
  static constexpr std::size_t several = histories::TimedOperation::phantom - 1;
  std::unordered_map<std::int64_t, std::size_t> writers_{
      {null_, histories::TimedOperation::beginning}};
  std::unordered_map<std::string_view, std::size_t> text_writers_{
      {"", histories::TimedOperation::beginning}};
  std::unordered_map<std::string_view, std::size_t> appenders_;
  /// Of those texts.
  std::set<std::size_t> lengths_{0};
  bool holds_only_texts_ = true;
  std::unordered_map<std::int64_t, std::vector<std::size_t>> lineages_;
};

}  // namespace locus
