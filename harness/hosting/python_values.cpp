#include "locus/harness/hosting/python_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "locus/harness/hosting/answers.hpp"
#include "locus/harness/hosting/host.hpp"
#include "locus/harness/hosting/payload.hpp"
#include "locus/harness/hosting/payload_code.hpp"
#include "locus/harness/output/report.hpp"

namespace locus::python_values {
namespace {

namespace code = payload_code;
using marshal::digit_bits;
using marshal::Tag;

constexpr std::uint64_t largest_negation = std::uint64_t{1} << 63U;

void limit_depth(unsigned depth) {
  if (depth <= deepest_payload) return;
  throw HostFailure(fmt::format("a message or an output nests more than {} deep", deepest_payload));
}

/// From Python's values to bits.
class Packer {
 public:
  Packer(marshal::Reader& in, Message& message) : in_(in), message_(message) {}

  void put(unsigned depth) {
    limit_depth(depth);
    switch (const Tag tag = in_.tag()) {
      case Tag::integer: {
        const std::int64_t value = in_.integer();
        return put_integer(static_cast<std::uint64_t>(std::abs(value)), value < 0);
      }
      case Tag::long_integer:
        return put_long_integer(in_.long_integer());
      case Tag::yes:
      case Tag::no:
        return code::put_boolean(message_, tag == Tag::yes);
      case Tag::none:
        begin(code::null);
        return;
      case Tag::real:
        return put_real(in_.real());
      case Tag::text:
        begin(code::text).put_text(in_.text());
        return;
      case Tag::bytes:
        return put_bytes(in_.bytes());
      case Tag::tuple:
        return put_items(code::tuple, in_.count(), depth);
      case Tag::list: {
        // Its first item says what it stands for.
        const std::uint32_t count = in_.count();
        return put_items(static_cast<unsigned>(in_.natural()), count - 1, depth);
      }
      default:
        marshal::Reader::refuse();
    }
  }

 private:
  Message& begin(unsigned kind) { return code::put_kind(message_, kind); }

  void put_integer(std::uint64_t magnitude, bool is_negative) {
    if (is_negative) return code::put_natural(begin(code::negative), magnitude - 1);
    code::put_natural(message_.put_flag(false), magnitude);
  }

  void put_long_integer(const marshal::LongInteger& value) {
    const std::optional<std::uint64_t> magnitude = value.magnitude();
    if (magnitude && (!value.is_negative || *magnitude <= largest_negation)) {
      return put_integer(*magnitude, value.is_negative);
    }
    const std::size_t count = (value.bit_width() + 3) / 4;
    begin(code::big_integer).put_flag(value.is_negative).put_number(count);
    for (std::size_t left = count; left-- > 0;) {
      const std::size_t place = 4 * left / digit_bits;
      const std::uint64_t pair = value.digit(place) | value.digit(place + 1) << digit_bits;
      message_.put(pair >> (4 * left % digit_bits), 4);
    }
  }

  void put_real(double value) {
    begin(code::real)
        .put_real(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value);
  }

  void put_bytes(std::string_view content) {
    begin(code::bytes).put_flag(false).put_number(2 * content.size());
    for (const char byte : content) message_.put(std::rotl(static_cast<std::uint8_t>(byte), 4), 8);
  }

  void put_items(unsigned kind, std::uint32_t count, unsigned depth) {
    begin(kind).put_number(count);
    for (; count > 0; --count) put(depth + 1);
  }

  marshal::Reader& in_;
  Message& message_;
};

/// From bits to Python's values.
class Unpacker {
 public:
  /// With `stays_packed`, all but tuples become lists that begin with their kind, as Packer reads.
  Unpacker(const Message& message, marshal::Writer& out, bool stays_packed)
      : reader_(message), out_(out), stays_packed_(stays_packed) {}

  bool has_met_class() const { return has_met_class_; }

  void get(unsigned depth) {
    if (!reader_.get_flag()) {
      out_.natural(code::get_natural(reader_));
    } else if (!reader_.get_flag()) {
      out_.tag(reader_.get_flag() ? Tag::yes : Tag::no);
    } else {
      const std::uint64_t kind = reader_.get(code::kind_bits);
      get_kind(depth > deepest_payload ? std::uint64_t{code::null} : kind, depth + 1);
    }
  }

 private:
  void get_kind(std::uint64_t kind, unsigned depth) {
    switch (kind) {
      case code::negative:
        out_.integer(static_cast<std::int64_t>(~code::get_natural(reader_)));
        break;
      case code::real:
        out_.real(reader_.get_real());
        break;
      case code::text:
        get_text();
        break;
      case code::list:
        get_items(kind, Tag::list, depth);
        break;
      case code::tuple:
        get_items(kind, Tag::tuple, depth);
        break;
      case code::set:
        get_items(kind, Tag::set, depth);
        break;
      case code::frozen_set:
        get_items(kind, Tag::frozen_set, depth);
        break;
      case code::object:
      case code::dictionary:
        get_items(kind, Tag::dict, depth);
        break;
      case code::record:
      case code::enum_member:
        has_met_class_ = true;
        get_items(kind, Tag::list, depth);
        break;
      case code::big_integer:
        get_big_integer();
        break;
      case code::bytes:
        get_bytes();
        break;
      default:
        out_.tag(Tag::none);
    }
  }

  void get_text() {
    const std::string content = reader_.get_text();
    if (std::ranges::all_of(content, [](unsigned char letter) { return letter < 0x80; })) {
      out_.string(content);
    } else {
      // This replaces whatever a fault has made of it that is not UTF-8.
      out_.string(nlohmann::json::parse(json_string(content)).get<std::string>());
    }
  }

  void get_items(std::uint64_t kind, Tag tag, unsigned depth) {
    const std::uint64_t count = code::get_count(reader_);
    const std::size_t start = out_.written().size();
    std::uint32_t found = 0;
    if (stays_packed_ && tag != Tag::tuple) {
      tag = Tag::list;
      out_.open(tag, ++found)
          .natural(kind == code::object ? std::uint64_t{code::dictionary} : kind);
    } else {
      tag == Tag::dict ? out_.tag(tag) : out_.open(tag, count);
    }
    for (std::uint64_t i = 0; i < count && reader_.bits_left() > 0; ++i) {
      if (kind == code::object) get_text();
      get(depth);
      found += kind == code::object ? 2 : 1;
    }
    if (tag != Tag::dict) return out_.recount(start, found);
    // Python drops a last key that has no value.
    out_.tag(Tag::end);
  }

  void get_big_integer() {
    const bool is_negative = reader_.get_flag();
    const std::size_t count = code::get_count(reader_);
    std::vector<marshal::Digit> digits(4 * count / digit_bits + 2);
    for (std::size_t left = count; left-- > 0;) {
      const std::size_t place = 4 * left / digit_bits;
      const std::uint64_t pair = reader_.get(4) << (4 * left % digit_bits);
      digits[place] |= static_cast<marshal::Digit>(pair % (1U << digit_bits));
      digits[place + 1] |= static_cast<marshal::Digit>(pair >> digit_bits);
    }
    out_.digits(digits, is_negative);
  }

  void get_bytes() {
    reader_.get_flag();
    const std::size_t count = code::get_count(reader_);
    std::string content(count / 2, '\0');
    for (char& byte : content) {
      byte = static_cast<char>(std::rotl(static_cast<std::uint8_t>(reader_.get(8)), 4));
    }
    if (count % 2 == 1) reader_.get(4);
    out_.string(content, Tag::bytes);
  }

  MessageReader reader_;
  marshal::Writer& out_;
  bool stays_packed_;
  bool has_met_class_ = false;
};

nlohmann::json read_plain(marshal::Reader& in, unsigned depth) {
  limit_depth(depth);
  switch (const Tag tag = in.tag()) {
    case Tag::none:
      return nullptr;
    case Tag::yes:
    case Tag::no:
      return tag == Tag::yes;
    case Tag::integer:
      return in.integer();
    case Tag::long_integer: {
      const marshal::LongInteger value = in.long_integer();
      const std::optional<std::uint64_t> magnitude = value.magnitude();
      if (!magnitude) marshal::Reader::refuse();
      if (value.is_negative) return static_cast<std::int64_t>(-*magnitude);
      return *magnitude;
    }
    case Tag::real:
      return in.real();
    case Tag::text:
      return in.text();
    case Tag::list: {
      nlohmann::json items = nlohmann::json::array();
      for (std::uint32_t left = in.count(); left > 0; --left) {
        items.push_back(read_plain(in, depth + 1));
      }
      return items;
    }
    case Tag::dict: {
      nlohmann::json members = nlohmann::json::object();
      while (!in.skip(Tag::end)) {
        in.expect(Tag::text);
        const std::string key(in.text());
        members[key] = read_plain(in, depth + 1);
      }
      return members;
    }
    default:
      marshal::Reader::refuse();
  }
}

/// The two items of a pair: the plain value, and the text for a checker.
Output read_typed(marshal::Reader& in, Output (*convert)(const nlohmann::json&)) {
  const std::string plain = to_json_text(convert(read_plain(in, 0)));
  in.expect(Tag::text);
  return plain + '\0' + std::string(in.text());
}

void extend(std::string& list, const nlohmann::json& items) {
  for (const nlohmann::json& item : items) list.append(list.empty() ? "" : ",") += item.dump();
}

}  // namespace

bool write_message(marshal::Writer& out, const Message& message) {
  if (!message) {
    out.tag(Tag::none);
    return false;
  }
  const std::size_t start = out.written().size();
  Unpacker unpacker(message, out, false);
  unpacker.get(0);
  if (!unpacker.has_met_class()) return false;
  out.clear(start);
  Unpacker(message, out.open(Tag::tuple, 2).tag(Tag::ellipsis), true).get(0);
  return true;
}

Message read_message(marshal::Reader& in) {
  Message message;
  if (!in.skip(Tag::none)) Packer(in, message).put(0);
  return message;
}

Output read_output(marshal::Reader& in, Output (*convert)(const nlohmann::json&)) {
  if (!in.skip(Tag::tuple)) return convert(read_plain(in, 0));
  in.count();
  return read_typed(in, convert);
}

Output LongLists::read_output(marshal::Reader& in, Vertex vertex) {
  if (!in.skip(Tag::tuple)) return answers::output_of(read_plain(in, 0));
  if (in.count() == 2) return read_typed(in, answers::output_of);
  const nlohmann::json rest = read_plain(in, 0);
  const nlohmann::json started = read_plain(in, 0);
  const nlohmann::json continued = read_plain(in, 0);
  Texts& texts = texts_[vertex];
  Texts earlier = std::exchange(texts, {});
  for (const auto& [name, items] : started.items()) extend(texts[name], items);
  for (const auto& [name, items] : continued.items()) {
    if (!texts.insert(earlier.extract(name)).inserted) marshal::Reader::refuse();
    extend(texts[name], items);
  }
  if (!rest.is_object()) return '[' + texts[""] + ']';
  std::string text = "{";
  for (const auto& [name, value] : rest.items()) {
    if (text.size() > 1) text += ',';
    text.append(nlohmann::json(name).dump()) += ':';
    if (const auto list = texts.find(name); list != texts.end()) {
      text.append("[").append(list->second) += ']';
    } else {
      text += value.dump();
    }
  }
  return std::move(text) + '}';
}

std::string_view typed_text(const Output& output) {
  const auto* text = std::get_if<std::string>(&output);
  const std::size_t end = text == nullptr ? std::string::npos : text->find('\0');
  return end == std::string::npos ? "" : std::string_view(*text).substr(end + 1);
}

}  // namespace locus::python_values
