#include "locus/harness/maelstrom/messages/message.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {
namespace {

/// Copying, comparing and printing JSON all recurse.
constexpr int deepest_nesting = 200;

/// Checks a message's syntax and picks out its addresses, without building a tree.
class EnvelopeReader final : public nlohmann::json_sax<Body> {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool string(string_t& value) override {
    if (depth == 1 && key_ == "src") envelope.src = value;
    if (depth == 1 && key_ == "dest") envelope.dest = value;
    return true;
  }
  bool key(string_t& name) override {
    if (depth != 1) return true;
    key_ = name;
    envelope.has_id |= name == "id";
    if (name == "body") has_body = false;
    if (name != "src" && name != "dest" && name != "body" && name != "id") stranger = name;
    return true;
  }
  bool start_object(std::size_t size) override {
    has_body |= depth == 1 && key_ == "body";
    return start_array(size);
  }
  bool end_object() override { return end_array(); }
  bool start_array(std::size_t /*size*/) override { return ++depth <= deepest_nesting; }
  bool end_array() override { return --depth >= 0; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Body::exception& /*error*/) override {
    return false;
  }

  Envelope envelope;
  bool has_body = false;
  std::optional<std::string> stranger;
  int depth = 0;

 private:
  std::string key_;
};

}  // namespace

bool is_definite(std::int64_t code) {
  constexpr std::array definite{1, 10, 11, 12, 14, 20, 21, 22, 30};
  return std::ranges::count(definite, code) > 0;
}

Body Envelope::body() const {
  return std::move(Body::parse(line)["body"]);
}

Envelope open_envelope(std::string_view line) {
  const auto shown = [&] { return printable(shortened(line)); };
  if (!line.starts_with('{')) {
    throw CheckFailure(
        "wrote a line that is not a message to standard output; logs go to standard error: {}",
        shown());
  }
  EnvelopeReader reader;
  // The parser would take a null byte for the end.
  if (!Body::sax_parse(line, &reader) || line.find('\0') != std::string_view::npos) {
    if (reader.depth > deepest_nesting) {
      throw CheckFailure("wrote a message that is nested over {} deep", deepest_nesting);
    }
    throw CheckFailure(
        "wrote a line that is not JSON to standard output; each message takes exactly one line, "
        "and logs go to standard error: {}",
        shown());
  }
  if (reader.envelope.src.empty() || reader.envelope.dest.empty() || !reader.has_body) {
    throw CheckFailure("wrote a message that lacks a name in src or dest, or an object in body: {}",
                       shown());
  }
  if (reader.stranger) {
    throw CheckFailure(
        "wrote a message with {} outside its body, which Maelstrom does not allow: {}",
        in_quotes(*reader.stranger), shown());
  }
  reader.envelope.line = line;
  return std::move(reader.envelope);
}

Envelope make_envelope(const std::string& src, const std::string& dest, const Body& body) {
  // Names need no escapes.
  return {src, dest,
          fmt::format(R"({{"src":"{}","dest":"{}","body":{}}})", src, dest, body.dump())};
}

const Body& member(const Body& object, std::string_view key) {
  static const Body none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::optional<std::int64_t> whole_number(const Body& value) {
  if (!value.is_number_integer() || std::abs(value.get<double>()) > 0x1p62) return std::nullopt;
  return value.get<std::int64_t>();
}

}  // namespace locus::maelstrom
