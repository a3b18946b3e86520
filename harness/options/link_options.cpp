#include "locus/harness/options/link_options.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "locus/actors/network/link_law.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

template <auto Member>
constexpr LinkOption::Field link_field() {
  using Value = std::remove_cvref_t<decltype(LinkProfile().*Member)>;
  if constexpr (std::is_same_v<Value, Duration>) {
    return {[](const LinkProfile& link) { return static_cast<double>((link.*Member).count()); },
            [](LinkProfile& link, double value) { link.*Member = Duration(std::llround(value)); }};
  } else {
    return {[](const LinkProfile& link) { return static_cast<double>(link.*Member); },
            [](LinkProfile& link, double value) { link.*Member = static_cast<Value>(value); }};
  }
}

double parse_link_time(std::string_view text) {
  const Duration time = parse_duration(text);
  if (time > std::chrono::hours(1)) throw InputError("is over the limit of 1h");
  return static_cast<double>(time.count());
}

std::string format_link_time(double nanoseconds) {
  return format_duration(Duration(std::llround(nanoseconds)));
}

constexpr std::array distribution_names{"uniform", "normal", "exponential", "pareto"};
constexpr std::array floor_names{"keeps-mean", "raises-mean"};

template <const auto& Names>
double parse_link_choice(std::string_view text) {
  const auto found = std::find(Names.begin(), Names.end(), lower_case(trim(text)));
  if (found != Names.end()) return static_cast<double>(found - Names.begin());
  throw InputError("{} is not one of {}", in_quotes(text),
                   join({Names.begin(), Names.end()}, ", "));
}

template <const auto& Names>
std::string format_link_choice(double place) {
  return Names.at(static_cast<std::size_t>(place));
}

double parse_burst(std::string_view text) {
  const auto length = to_number(trim(text));
  if (!length) throw InputError("{} is not a number", in_quotes(text));
  if (*length < 1 || *length > 1e6) throw InputError("must be from 1 to 1,000,000");
  return *length;
}

constexpr LinkOption delay_option{
    .name = "delay",
    .placeholder = "TIME",
    .help = "the mean delay of a link, such as 10ms [1ms on simulated]",
    .field = link_field<&LinkProfile::delay>(),
    .parse = parse_link_time,
    .format = format_link_time,
    .phrase = [](const LinkProfile& link) -> std::string {
      return link.delay.count() == 0 ? ", no delay" : ", delay " + format_duration(link.delay);
    },
    .json_key = "delay_ms",
    .json_unit = 1e6,
    .drop_order = 0,
    .from_graph = {"link-delay", "ATTRIBUTE[:UNIT]|geo",
                   "take each link's mean delay from the graph file", "delays", "delays_from_graph",
                   ""}};

constexpr LinkOption jitter_option{
    .name = "jitter",
    .placeholder = "TIME",
    .help = "the half-width of uniform delays, else their standard deviation",
    .shapes = "delay",
    .field = link_field<&LinkProfile::jitter>(),
    .parse = parse_link_time,
    .format = format_link_time,
    .json_key = "jitter_ms",
    .json_unit = 1e6,
    .drop_order = 5};

constexpr LinkOption distribution_option{
    .name = "distribution",
    .placeholder = "NAME",
    .help = "of delays: uniform, normal, exponential or pareto [uniform]",
    .shapes = "jitter",
    .field = link_field<&LinkProfile::distribution>(),
    .parse = parse_link_choice<distribution_names>,
    .format = format_link_choice<distribution_names>,
    .phrase = [](const LinkProfile& link) -> std::string {
      return link.jitter.count() == 0 ? "" : fmt::format(" ({})", name_of(link.distribution));
    },
    .json_key = "distribution",
    .json_unit = 0,
    .drop_order = 6};

constexpr LinkOption floor_option{
    .name = "floor",
    .field = link_field<&LinkProfile::floor_raises_mean>(),
    .parse = parse_link_choice<floor_names>,
    .format = format_link_choice<floor_names>,
    .phrase = [](const LinkProfile& link) -> std::string {
      const auto mean = link.floor_raises_mean ? raised_mean(link) : std::nullopt;
      return mean ? ", a floor that raises the mean to " + format_duration(*mean) : "";
    },
    .json_key = "floor",
    .json_unit = 0,
    .is_file_only = true};

constexpr LinkOption rate_option{
    .name = "rate",
    .placeholder = "RATE",
    .help = "each link's speed, such as 1mbit; packets queue for it",
    .field = link_field<&LinkProfile::rate>(),
    .parse = parse_rate,
    .format = format_rate,
    .json_key = "rate_bits_per_s",
    .drop_order = 7,
    .from_graph = {"link-rate", "ATTRIBUTE[:UNIT]", "take each link's speed from the graph file",
                   "rates", "rates_from_graph", ""}};

constexpr LinkOption loss_option{
    .name = "loss",
    .placeholder = "PERCENT",
    .help = "the share of packets lost, such as 5%",
    .field = link_field<&LinkProfile::loss>(),
    .parse = parse_share,
    .format = format_share,
    .json_key = "loss",
    .drop_order = 4,
    .from_graph = {"link-loss", "ATTRIBUTE[:%]",
                   "take each link's loss from the graph file, from 0 to 1 or in percent", "losses",
                   "losses_from_graph", "100%"}};

constexpr LinkOption burst_option{
    .name = "burst",
    .placeholder = "LENGTH",
    .help = "the mean length of a run of losses [independent losses]",
    .shapes = "loss",
    .field = link_field<&LinkProfile::burst>(),
    .parse = parse_burst,
    .format = [](double length) { return fmt::format("{}", length); },
    .phrase = [](const LinkProfile& link) -> std::string {
      return link.loss > 0 && link.burst > 0 ? fmt::format(" in bursts of {}", link.burst) : "";
    },
    .json_key = "burst",
    .drop_order = 3};

constexpr LinkOption duplicate_option{.name = "duplicate",
                                      .placeholder = "PERCENT",
                                      .help = "the share of packets that arrive twice",
                                      .field = link_field<&LinkProfile::duplicate>(),
                                      .parse = parse_share,
                                      .format = format_share,
                                      .json_key = "duplicate",
                                      .drop_order = 2};

constexpr LinkOption corrupt_option{.name = "corrupt",
                                    .placeholder = "PERCENT",
                                    .help = "the share of packets with a bit flipped",
                                    .field = link_field<&LinkProfile::corrupt>(),
                                    .parse = parse_share,
                                    .format = format_share,
                                    .json_key = "corrupt",
                                    .drop_order = 1};

}  // namespace

const std::vector<LinkOption>& link_options() {
  static const std::vector<LinkOption> all{delay_option, jitter_option,    distribution_option,
                                           floor_option, rate_option,      loss_option,
                                           burst_option, duplicate_option, corrupt_option};
  return all;
}

std::string_view path_of_latencies(std::string_view value) {
  constexpr std::string_view suffix = ":rtt";
  if (lower_case(value).ends_with(suffix)) value.remove_suffix(suffix.size());
  return value;
}

std::vector<std::vector<std::string>> droppable_link_options() {
  std::vector<LinkOption> options = link_options();
  std::ranges::stable_sort(options, {}, &LinkOption::drop_order);
  std::vector<std::vector<std::string>> groups;
  for (const LinkOption& option : options) {
    if (option.drop_order == 0) continue;
    groups.push_back({std::string(option.name)});
    for (const LinkOption& other : options) {
      if (other.shapes == option.name) groups.back().emplace_back(other.name);
    }
  }
  return groups;
}

}  // namespace locus
