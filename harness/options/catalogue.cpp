#include "locus/harness/options/catalogue.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {

// NOLINTNEXTLINE(readability-function-size): it is one table.
const std::vector<OptionInfo>& option_catalogue() {
  using enum ValueKind;
  // clang-format off
  static const std::vector<OptionInfo> options{
    {"command", "NAME", "Sweeping", "run, sample, verify, count or couple [sample with a model, else run]"},
    {"repetitions", "N", "Sweeping", "how many seeds to run each combination with [1]"},

    {"graph", "GRAPH", "Graph", "a file, - for standard input, or a generator such as torus:8x8", input},
    {"format", "NAME", "Graph", "the file's format, where its extension does not say"},

    {"model", "MODEL", "Model", "a UAI file, or a named model such as coloring:q=9", input},
    {"evidence", "FILE", "Model", "values to fix, in the UAI evidence format", input},
    {"pin", "VERTEX=VALUE", "Model", "a value to fix; may be repeated", repeated},

    {"protocol", "NAME", "Protocol", "a built-in's name, FILE.py, FILE.so or exec:COMMAND"},
    {"iterations", "T", "Protocol", "run exactly T iterations, with or without a guarantee"},
    {"max-rounds", "N", "Protocol", "when to give up on a protocol that does not halt"},
    {"timeout", "TIME", "Protocol", "when to give up on a child process that does not answer [10s]"},

    {"ids", "KIND", "Problem", "random, sequential, or none for port numbering [random]"},
    {"root", "VERTEX", "Problem", "where a wave starts [the first vertex of each component]"},
    {"inputs", "FILE", "Problem", "a table of vertices and their inputs", input},
    {"weight", "ATTRIBUTE|random", "Problem", "the edges' weights [1]"},
    {"param", "KEY=VALUE", "Problem", "an option for a protocol of your own; may be repeated", repeated},

    {"check", "NAME", "Checking", "a checker such as mis or coloring:q=3, FILE.py, or none [a built-in's own]"},
    {"audit", "", "Checking", "rerun in other processes, to expose globals and unseeded randomness", flag},
    {"list", "", "Listing", "describe the built-in protocols and checkers", flag},

    {"name", "NAME", "Starter", "what to call the protocol"},
    {"language", "NAME", "Starter", "python or cpp [python]"},

    {"samples", "N", "Sampling", "how many independent samples"},
    {"epsilon", "E", "Sampling", "total variation allowed per sample [1e-6]; count's relative error [0.1]"},
    {"start", "zeros|random|FILE", "Sampling", "the chain's first state [random]", input},

    {"tolerance", "D", "Verifying", "the smallest total variation that must be detectable [0.05]"},
    {"test", "joint|marginal", "Verifying", "judge whole states, or only marginals [joint, if affordable]"},
    {"curve", "", "Verifying", "also measure the total variation after fewer iterations", flag},
    {"delta", "D", "Counting", "the chance that an interval misses the truth [0.05]"},
    {"method", "NAME", "Counting", "auto, exact, sandwich, svv, fixed or jvv [auto]"},
    {"schedule", "NAME", "Counting", "for --method fixed: bsvv or linear [bsvv]"},
    {"between", "U,V", "Locality", "the two vertices whose dependence is wanted"},
    {"phases", "", "Locality", "compare the phases of their gadgets instead of their values", flag},
    {"tries", "N", "Hunting", "how many schedules to try [1000]"},
    {"faults", "KIND,...", "Hunting", "of delay, slow, loss, duplicate, cut, partition, crash, corrupt, byzantine [the first seven]"},
    {"memory", "SIZE", "Limits", "the most that exact elimination may use [4GiB]"},
    {"budget", "TIME", "Limits", "the longest that elimination, estimating or a hunt may take [10min]"},

    {"seed", "S", "Execution", "the protocol's randomness [fresh, and reported]"},
    {"engine", "NAME", "Execution", "actors, simulated or lockstep [whichever fits]"},
    {"threads", "N", "Execution", "how many threads to use [all cores]"},

    {"workers", "HOST:PORT,...", "Workers", "machines that run locus worker, to do the work"},
    {"tls", "FOLDER", "Workers", "certificates for mutual TLS, which any address but loopback needs"},
    {"listen", "HOST:PORT", "Lending", "where to wait for work; port 0 takes any [127.0.0.1:7400]"},
    {"make-certificates", "FOLDER", "Lending", "create a folder for --tls, and stop"},

    {"delay", "TIME", "Network", "the mean delay of a link, such as 10ms [1ms on simulated]"},
    {"jitter", "TIME", "Network", "the half-width of uniform delays, else their standard deviation"},
    {"distribution", "NAME", "Network", "of delays: uniform, normal, exponential or pareto [uniform]"},
    {"link-delay", "ATTRIBUTE:UNIT|geo", "Network", "take each link's mean delay from the graph file"},
    {"rate", "RATE", "Network", "each link's speed, such as 1mbit; packets queue for it"},
    {"loss", "PERCENT", "Network", "the share of packets lost, such as 5%"},
    {"burst", "LENGTH", "Network", "the mean length of a run of losses [independent losses]"},
    {"duplicate", "PERCENT", "Network", "the share of packets that arrive twice"},
    {"corrupt", "PERCENT", "Network", "the share of packets with a bit flipped"},
    {"synchronizer", "NAME", "Network", "alpha, beta, gamma or none [alpha]"},
    {"links", "NAME", "Network", "reliable, fifo or raw [reliable]"},
    {"congest", "BITS", "Network", "fail at the first message that is longer"},
    {"network-seed", "S", "Network", "the network's randomness [--seed]"},

    {"out", "FILE", "Output", "where to write the result, in the format of its extension", output},
    {"report", "FILE.html", "Output", "a page of the results that needs no server or network", output},
    {"metrics", "FILE.csv", "Recording", "rounds, messages, bits and virtual time, a row per run", output},
    {"trace", "FILE", "Recording", "every event, as JSON Lines; FILE.json is for Perfetto", output},

    {"port", "N", "Lab", "the port on 127.0.0.1 [8420, or any free one]"},

    {"scenario", "FILE.toml", "General", "options, links and faults from a file, or from a trace's header", input},
    {"json", "", "General", "print one JSON object instead of the summary", flag},
  };
  // clang-format on
  return options;
}

const OptionInfo* find_option(std::string_view name) {
  const auto found = std::ranges::find(option_catalogue(), name, &OptionInfo::name);
  return found == option_catalogue().end() ? nullptr : &*found;
}

std::vector<std::string> option_names() {
  std::vector<std::string> names;
  for (const OptionInfo& option : option_catalogue()) names.emplace_back(option.name);
  return names;
}

bool names_code(std::string_view value) {
  const std::string name = lower_case(trim(value));
  return name.starts_with("exec:") || name.ends_with(".py") || name.ends_with(".so");
}

}  // namespace locus
