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
  void add(const Use& use, bool is_answered);
  /// Whether no result can depend on what this operation stores.
  bool is_never_seen(std::size_t id) const;

  State first_state() const override { return null_; }
  std::optional<State> after(State state, std::size_t id, bool minds_result) override;

 private:
  /// The text of a value, without its quotes.
  std::string_view letters_of(std::int64_t value) const;
  bool holds(State state, std::int64_t value) const;

  TextNumbers& values_;
  State null_;
  std::vector<Use> uses_;
  /// A state below 0 is an earlier one and the value that was appended, so no text is copied.
  std::vector<std::pair<State, std::int64_t>> appended_;
  std::map<std::pair<State, std::int64_t>, State> states_of_appended_;
  std::set<std::int64_t> read_values_;
  bool has_appends_ = false;
  bool has_swaps_ = false;
};

}  // namespace locus
