#include "locus/harness/hosting/payload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/payload_code.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {
namespace {

using nlohmann::json;
using namespace payload_code;

constexpr std::array<std::string_view, 8> tags{"$tuple", "$set",   "$frozenset", "$dict",
                                               "$int",   "$bytes", "$record",    "$enum"};
constexpr std::string_view hex_digits = "0123456789abcdef";

class Encoder {
 public:
  Message message;

  void put(const json& value) {
    if (value.is_boolean()) {
      put_boolean(message, value.get<bool>());
    } else if (value.is_number_float()) {
      begin(real).put_real(value.get<double>());
    } else if (value.is_number_unsigned() || (value.is_number() && value >= 0)) {
      put_natural(message.put_flag(false), value.get<std::uint64_t>());
    } else if (value.is_number()) {
      put_natural(begin(negative), ~value.get<std::uint64_t>());
    } else if (value.is_string()) {
      begin(text).put_text(value.get_ref<const std::string&>());
    } else if (value.is_array()) {
      put_items(list, value);
    } else if (value.is_null()) {
      begin(null);
    } else if (value.size() != 1 || !put_tagged(value.begin().key(), value.front())) {
      begin(object).put_number(value.size());
      for (auto member = value.begin(); member != value.end(); ++member) {
        message.put_text(member.key());
        put(*member);
      }
    }
  }

 private:
  Message& begin(unsigned kind) { return put_kind(message, kind); }

  void put_items(unsigned kind, const json& items) {
    begin(kind).put_number(items.size());
    for (const json& item : items) put(item);
  }

  /// Returns false, having put nothing, if this is just an object that looks like a tagged value.
  bool put_tagged(std::string_view tag, const json& content) {
    const auto kind = static_cast<unsigned>(tuple + (std::ranges::find(tags, tag) - tags.begin()));
    if ((kind <= dictionary || kind == record || kind == enum_member) && content.is_array()) {
      put_items(kind, content);
      return true;
    }
    if (!content.is_string()) return false;
    std::string_view digits = content.get_ref<const std::string&>();
    if (tag == "$float" && (digits == "inf" || digits == "-inf" || digits == "nan")) {
      begin(real).put_real(std::strtod(std::string(digits).c_str(), nullptr));
      return true;
    }
    const bool minus = digits.starts_with('-');
    digits.remove_prefix(minus ? 1 : 0);
    if (kind != big_integer && kind != bytes) return false;
    if (digits.find_first_not_of(hex_digits) != std::string_view::npos) return false;
    begin(kind).put_flag(minus).put_number(digits.size());
    for (const char digit : digits) message.put(hex_digits.find(digit), 4);
    return true;
  }
};

class Decoder {
 public:
  Decoder(const Message& message, std::string& out, bool for_people)
      : reader_(message), out_(out), for_people_(for_people) {}

  void get(unsigned depth = 0) {
    if (!reader_.get_flag()) {
      out_ += std::to_string(get_natural(reader_));
    } else if (!reader_.get_flag()) {
      out_ += reader_.get_flag() ? "true" : "false";
    } else {
      const auto kind = static_cast<Kind>(reader_.get(kind_bits));
      get_kind(depth > deepest_payload || kind > enum_member ? null : kind, depth + 1);
    }
  }

 private:
  void get_kind(Kind kind, unsigned depth) {
    const bool tagged = kind >= tuple && !for_people_;
    if (tagged) out_ += fmt::format("{{\"{}\":", tags.at(kind - tuple));
    if (kind == null) {
      out_ += "null";
    } else if (kind == negative) {
      out_ += std::to_string(static_cast<std::int64_t>(~get_natural(reader_)));
    } else if (kind == real) {
      get_real();
    } else if (kind == text) {
      out_ += json_string(reader_.get_text());
    } else if (kind >= record && for_people_) {
      get_with_class(kind, depth);
    } else if (kind == big_integer || kind == bytes) {
      out_ += reader_.get_flag() ? "\"-" : "\"";
      for (auto left = get_count(reader_); left > 0; --left) out_ += hex_digits[reader_.get(4)];
      out_ += '"';
    } else {
      get_items(kind, depth);
    }
    if (tagged) out_ += '}';
  }

  void get_items(Kind kind, unsigned depth) {
    const char* brackets = kind == object ? "{}" : "[]";
    if (for_people_ && kind > object) brackets = kind == tuple ? "()" : "{}";
    out_ += brackets[0];
    const std::uint64_t count = get_count(reader_);
    for (std::uint64_t i = 0; i < count && reader_.bits_left() > 0; ++i) {
      if (i > 0) out_ += for_people_ && kind == dictionary && i % 2 == 1 ? ':' : ',';
      if (kind == object) out_ += json_string(reader_.get_text()) + ':';
      get(depth);
    }
    out_ += brackets[1];
  }

  /// As in Vote(3,true) and Kind.ACK.
  void get_with_class(Kind kind, unsigned depth) {
    const std::uint64_t count = get_count(reader_);
    for (std::uint64_t i = 0; i < count && reader_.bits_left() > 0; ++i) {
      if (i > 0) out_ += kind == enum_member ? '.' : (i == 1 ? '(' : ',');
      const std::size_t start = out_.size();
      get(depth);
      if ((i > 0 && kind == record) || out_[start] != '"') continue;
      out_.erase(start, 1).pop_back();
    }
    if (kind == record) out_ += count > 1 ? ")" : "()";
  }

  void get_real() {
    const double number = reader_.get_real();
    if (std::isfinite(number)) {
      out_ += json(number).dump();
      return;
    }
    const char* word = std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
    out_ += for_people_ ? word : fmt::format(R"({{"$float":"{}"}})", word);
  }

  MessageReader reader_;
  std::string& out_;
  bool for_people_;
};

json as_json(const Message& message) {
  std::string written;
  decode_payload(message, written);
  return json::parse(written);
}

/// Calls `visit(leaf, is_hex)` for all that is no list, object, key or class's name. Hex digits
/// stand for bytes or a large integer.
template <class Visit>
void each_value(json& value, const Visit& visit) {
  if (!value.is_structured()) return visit(value, false);
  const std::string tag = value.is_object() && value.size() == 1 ? value.begin().key() : "";
  if (tag == "$float") return;
  if ((tag == "$int" || tag == "$bytes") && value.front().is_string())
    return visit(value.front(), true);
  if ((tag == "$dict" || tag == "$record" || tag == "$enum") && value.front().is_array()) {
    for (std::size_t i = 1; i < value.front().size(); i += tag == "$dict" ? 2 : 1) {
      each_value(value.front()[i], visit);
    }
    return;
  }
  for (json& item : value) each_value(item, visit);
}

void scramble(json& value, Random& random) {
  if (value.is_structured()) {
    for (json& item : value) scramble(item, random);
  } else if (value.is_boolean()) {
    value = random.chance(0.5);
  } else if (value.is_number_unsigned()) {
    value = random.bits() >> std::countl_zero(value.get<std::uint64_t>() | 1U);
  } else if (value.is_number_integer()) {
    value = -1 - static_cast<std::int64_t>(random.below(-value.get<std::uint64_t>()));
  } else if (value.is_number_float()) {
    value = random.uniform() * std::max(1.0, std::abs(value.get<double>()));
  }
}

}  // namespace

Message encode_payload(const json& value) {
  Encoder encoder;
  if (!value.is_null()) encoder.put(value);
  return std::move(encoder.message);
}

void decode_payload(const Message& message, std::string& out) {
  if (message) {
    Decoder(message, out, false).get();
  } else {
    out += "null";
  }
}

std::string describe_payload(const Message& message) {
  constexpr std::size_t longest = 200;
  std::string words;
  Decoder(message, words, true).get();
  if (words.size() <= longest) return words;
  return words.substr(0, words.find_last_of(",\" ", longest)) + "...";
}

Message forge_payload(const Message& honest, Random& random) {
  json value = as_json(honest);
  scramble(value, random);
  return value.is_null() ? honest : encode_payload(value);
}

Message lying_payload(const Message& honest, std::span<const Message> heard, Random& random) {
  json value = as_json(honest);
  std::vector<std::string> words;
  const auto note = [&](json& leaf, bool is_hex) {
    if (leaf.is_string() && !is_hex && std::ranges::count(words, leaf.get<std::string>()) == 0) {
      words.push_back(leaf);
    }
  };
  each_value(value, note);
  for (const Message& message : heard) {
    json other = as_json(message);
    each_value(other, note);
  }
  each_value(value, [&](json& leaf, bool is_hex) {
    if (!leaf.is_string()) return scramble(leaf, random);
    // Half are left, since a message whose every label is wrong deceives nobody.
    if (random.chance(0.5)) return;
    auto& text = leaf.get_ref<std::string&>();
    if (!is_hex && random.chance(0.75)) {
      text = words[random.below(words.size())];
    } else {
      if (!is_hex) text.resize(std::max<std::size_t>(text.size(), 1));
      for (char& letter : text) letter = hex_digits[random.below(hex_digits.size())];
    }
  });
  return value.is_null() ? honest : encode_payload(value);
}

}  // namespace locus
