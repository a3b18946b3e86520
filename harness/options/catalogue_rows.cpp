#include "locus/actors/faults/fault.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/link_options.hpp"

namespace locus {
namespace {

std::vector<OptionInfo> network_options() {
  using enum ValueKind;
  using enum Trait;
  std::vector<OptionInfo> rows;
  for (const LinkOption& link : link_options()) {
    rows.push_back({link.name, link.placeholder, link.help, plain,
                    link.is_file_only ? needs_network | file_only : needs_network});
    const LinkOption::FromGraph& source = link.from_graph;
    if (source.name.empty()) continue;
    rows.push_back({source.name, source.placeholder, source.help, plain, needs_network});
  }
  // clang-format off
  rows.insert(rows.end(), {
    {"latencies", "FILE[:rtt]", "a matrix of one-way delays between sites in ms, or of round trips", input, needs_network},
    {"uplink", "RATE|ATTRIBUTE", "each vertex's speed for all that it sends, such as 10mbit", plain, needs_network},
    {"downlink", "RATE|ATTRIBUTE", "the same for all that it receives", plain, needs_network},
    {"queue", "SIZE", "a packet that finds so many bytes waiting is lost, such as 64KiB [no limit]", plain, needs_network},
    {"processing", "TIME", "how long each message that arrives occupies its vertex", plain, needs_network},
    {"synchronizer", "NAME", "alpha, beta, gamma or none [alpha]", plain, needs_network},
    {"links", "NAME", "reliable, fifo or raw [reliable]", plain, needs_network},
    {"distant-links", "NAME", "", plain, needs_network | file_only},
    {"congest", "BITS", "fail at the first message that is longer", plain, prefers_network},
    {"network-seed", "S", "the network's randomness [--seed]", plain, needs_network},
  });
  // clang-format on
  return rows;
}

}  // namespace

// NOLINTNEXTLINE(readability-function-size): it is one table
std::vector<OptionGroup> option_groups() {
  using enum ValueKind;
  using enum Trait;
  // clang-format off
  return {
    {"Sweeping", {
      {"command", "NAME", "run, sample, verify, count or couple [sample with a model, else run]", plain, beside_run},
      {"repetitions", "N", "how many seeds to run each combination with [1]", plain, beside_run},
    }},
    {"Graph", {
      {"graph", "GRAPH", "a file, - for standard input, or a generator such as torus:8x8", input},
      {"format", "NAME", "the file's format, where its extension does not say"},
    }},
    {"Model", {
      {"model", "MODEL", "a UAI or CNF file, or a named model such as coloring:q=9", input},
      {"evidence", "FILE", "values to fix, in the UAI evidence format", input},
      {"pin", "VERTEX=VALUE", "a value to fix; may be repeated", repeated},
    }},
    {"Protocol", {
      {"protocol", "NAME", "a built-in's name, FILE.py, FILE.so or exec:COMMAND", code},
      {"message-classes", "NAME", "", plain, file_only},
      {"iterations", "T", "run exactly T iterations, with or without a guarantee"},
      {"max-rounds", "N", "when to give up on a protocol that does not halt"},
      {"timeout", "TIME", "when to give up on a child process that does not answer [10s]"},
    }},
    {"Problem", {
      {"ids", "KIND", "random, sequential, none for port numbering, or a list such as 2,0,1 [random]"},
      {"neighbour-ids", "yes|no", "whether a vertex starts with its neighbours' identifiers [yes]"},
      {"ports", "sorted|random|FILE", "how each vertex numbers its neighbours; FILE has a row for each [sorted]", input},
      {"ports-of", "VERTEX=NEIGHBOUR,...", "one vertex's neighbours, in the order of its ports; may be repeated", repeated},
      {"root", "VERTEX|none", "where a wave starts [the first vertex of each component]"},
      {"vertex-bound", "N", "the bound on the number of vertices that each is told [the true number]"},
      {"degree-bound", "D", "the bound on the degrees that each is told [the largest]"},
      {"inputs", "FILE", "a table of vertices and their inputs", input},
      {"input", "VERTEX=VALUE", "one vertex's input; may be repeated", repeated},
      {"weight", "ATTRIBUTE|random", "the edges' weights [1]"},
      {"param", "KEY=VALUE", "an option for a protocol of your own; may be repeated", repeated},
      {"roles", "CLASS=N,...", "how many vertices run each class of the protocol, in the graph's order; the last N may be rest"},
      {"coins", "VERTEX=N,...", "how a Python vertex's random choices fall, in place of --seed; may be repeated", repeated},
      {"orient", "ring", "on a cycle, tell each vertex its next and its previous port"},
      {"reach", "neighbours|all", "with all, a vertex can send to any identifier [neighbours]"},
      {"medium", "NAME", "radio, radio:cd or beep: in rounds, the neighbours' broadcasts collide"},
    }},
    {"Ending", {
      {"until", "TIME|ROUND", "end the run at that time or after that round, as complete"},
      {"within", "TIME|ROUNDS", "fail if a condition of the checker's eventually stays false so long without a fault"},
      {"max-messages", "N", "fail a protocol that sends more in one run"},
    }},
    {"Faults", {
      {"adversary", "FILE.py", "the protocol that runs at a scenario's Byzantine vertices", code},
      {"changes", "FILE", "a table of edges and vertices that come and go, or a list of contacts", input, prefers_network},
      {"contact-columns", "NAME", "", plain, file_only},
      {"churn", "up=T[,down=T]", "vertices stay and are away for random spells of these means", plain, prefers_network},
      {"mobility", "speed=S", "the vertices of a geometric graph walk about", plain, prefers_network},
    }},
    {"Watching", {
      {"every", "TIME|ROUNDS", "how often to call the checker's measure [each round]"},
      {"series", "FILE.csv", "the checker's measures over time", output, none, OutputKind::series},
    }},
    {"Checking", {
      {"check", "NAME", "a checker such as mis or coloring:q=3, FILE.py, FILE.so or none [a built-in's own]", code},
      {"audit", "", "rerun in other processes, to expose globals, unseeded randomness and what validity depends on", flag},
    }},
    {"Listing", {
      {"list", "", "describe the built-in protocols and checkers", flag, beside_run},
    }},
    {"Starter", {
      {"name", "NAME", "what to call the protocol"},
      {"language", "NAME", "python or cpp [python]"},
      {"from", "PROTOCOL", "copy this protocol of the library, such as raft, and its checker"},
    }},
    {"Sampling", {
      {"samples", "N", "how many independent samples"},
      {"epsilon", "E", "total variation allowed per sample [1e-6]; count's relative error [0.1]"},
      {"start", "zeros|random|FILE", "the chain's first state [random]", input},
    }},
    {"Verifying", {
      {"tolerance", "D", "the smallest total variation that must be detectable [0.05]"},
      {"test", "joint|marginal", "judge whole states, or only marginals [joint, if affordable]"},
      {"curve", "", "also measure the total variation after fewer iterations", flag},
    }},
    {"Counting", {
      {"delta", "D", "the chance that an interval misses the truth [0.05; for locality, 0.001]"},
      {"method", "NAME", "auto, exact, pfaffian, sandwich, mini-buckets, svv, fixed or jvv [auto]"},
      {"schedule", "NAME", "for --method fixed: bsvv or linear [bsvv]"},
    }},
    {"Locality", {
      {"between", "U,V", "the two vertices whose dependence is wanted"},
      {"phases", "", "compare the phases of their gadgets instead of their values", flag},
    }},
    {"Synthesis", {
      {"rounds", "T", "how many rounds the algorithm may take"},
      {"id-range", "K", "the identifiers are distinct, and below K"},
    }},
    {"Searching", {
      {"faults", "KIND,...", "such as loss, partition, crash, stop, omit, amnesia, byzantine, corrupt-state, churn", plain, steers_search},
      {"max-faulty", "F", "at most so many vertices ever fail", plain, steers_search},
      {"max-strikes", "N", "how often a faulty vertex may crash, forget, leave or be corrupted, and how often edges may go", plain, steers_search},
      {"each-input", "VALUE,...", "give the vertices these inputs, in every way", plain, steers_search},
      {"lies", "JSON,...", "each message of a Byzantine vertex is one of these values, or silence", plain, steers_search},
      {"extra-lies", "N", "event style: it may send each receiver so many more, at any moment [2]", plain, steers_search},
      {"each-ids", "", "give the vertices the identifiers 0 to n - 1, in every order", flag, steers_search},
      {"each-ports", "", "number each vertex's ports in every way", flag, steers_search},
    }},
    {"Hunting", {
      {"tries", "N", "how many schedules to try [1000]", plain, steers_search},
    }},
    {"Exploring", {
      {"max-depth", "N", "the most events, or steps in rounds, that one run may take [1000, or in the event style n² if that is more]", plain, steers_search},
      {"safety-only", "", "do not judge the runs that never end", flag, steers_search},
      {"every-order", "", "try every order of events, also where one could stand for many", flag, steers_search},
      {"each-coin", "", "try every outcome of a Python protocol's random choices, with exact probabilities", flag, steers_search},
      {"further-seeds", "", "go on to the seeds after --seed, as without it", flag, steers_search},
    }},
    {"Explaining", {
      {"story", "", "if the run fails, tell the few events that led to that", flag, beside_run},
      {"pdb", "", "open Python's debugger at an exception, or at the step that a failure's story ends with", flag, beside_run},
    }},
    {"Limits", {
      {"memory", "SIZE", "the most that exact elimination, explore or synthesize may use [4GiB]", plain, protects_machine | steers_search},
      {"budget", "TIME", "the longest that the work may take [10min, but none for a run or for sampling]", plain, protects_machine | steers_search},
    }},
    {"Maelstrom", {
      {"workload", "NAME", "also -w; one of those below [lin-kv]"},
      {"bin", "FILE", "the program that each node runs", plain, command_line_only},
      {"node-count", "N", "how many nodes, from n0 on"},
      {"nodes", "NAME,...", "their names, without --node-count [n1,n2,n3,n4,n5]"},
      {"time-limit", "SECONDS", "how long clients start operations [60]"},
      {"op-rate", "N", "also --rate; operations a second, of all clients together [5]"},
      {"concurrency", "N", "how many clients; 2n is two for each node [1n]"},
      {"latency", "MILLISECONDS", "the mean delay of messages among nodes and services [0]"},
      {"latency-dist", "NAME", "constant, uniform or exponential [constant]"},
      {"topology", "NAME", "what broadcast offers: grid, line, total, tree2, tree3 or tree4 [grid]"},
      {"nemesis", "NAME,...", "faults at random: partition, kill or pause"},
      {"nemesis-interval", "SECONDS", "the mean length of a fault, and of the calm after it [10]"},
      {"availability", "SHARE|total", "the share of operations that must succeed [0]"},
      {"consistency-models", "NAME,...", "for transactions: read-committed, serializable and others [strict-serializable]"},
      {"key-count", "N", "how many keys are in use at a time"},
      {"max-txn-length", "N", "the most reads and writes in a transaction [4]"},
      {"max-writes-per-key", "N", "when kafka and transactions take a fresh key [16]"},
      {"test-count", "N", "repeat with the next seeds, until a test fails [1]"},
      {"log-stderr", "", "show the nodes' standard error", flag, beside_run},
      {"log-net-send", "", "show each message as it is sent", flag, beside_run},
      {"log-net-recv", "", "show each message as it is received", flag, beside_run},
    }},
    {"Beyond Maelstrom", {
      {"operations", "N", "start no more than this many, besides the final reads"},
      {"reply-timeout", "SECONDS", "how long a client waits [5, or 1 for lin-kv; at least ten latencies]"},
      {"init-timeout", "SECONDS", "how long a node may take to start [10, and 0.2 for each node]"},
      {"recovery", "SECONDS", "the calm before the final reads [10]"},
      {"store", "FOLDER", "where each test gets a folder for its logs and history [store]", plain, command_line_only},
    }},
    {"Execution", {
      {"seed", "S", "the protocol's randomness [fresh, and reported]"},
      {"engine", "NAME", "actors, simulated or lockstep [whichever fits]"},
      {"threads", "N", "how many threads to use [all cores]", plain, beside_run},
    }},
    {"Workers", {
      {"workers", "HOST:PORT,...", "machines that run locus worker, to do the work", plain, command_line_only},
      {"tls", "FOLDER", "certificates for mutual TLS, which any address but loopback needs", plain, command_line_only},
    }},
    {"Lending", {
      {"listen", "HOST:PORT", "where to wait for work; port 0 takes any [127.0.0.1:7400]", plain, command_line_only},
      {"make-certificates", "FOLDER", "create a folder for --tls, and stop", plain, command_line_only},
    }},
    {"Network", network_options()},
    {"Output", {
      {"out", "FILE", "where to write the result, in the format of its extension", output, none, OutputKind::result},
      {"report", "FILE.html", "a page of the results that needs no server or network", output, none, OutputKind::page},
    }},
    {"Recording", {
      {"metrics", "FILE.csv", "rounds, messages, bits and virtual time, a row per run", output, none, OutputKind::metrics},
      {"trace", "FILE", "every event, as JSON Lines; FILE.json is for Perfetto", output, needs_network, OutputKind::trace},
    }},
    {"Lab", {
      {"port", "N", "the port on 127.0.0.1 [8420, or any free one]", plain, beside_run},
      {"export", "FOLDER", "write the lessons there as a page that needs no server", plain, command_line_only},
    }},
    {"General", {
      {"scenario", "FILE.toml", "options, links and faults from a file, or from a trace's header", input, beside_run},
      {"json", "", "print one JSON object instead of the summary", flag, beside_run},
    }},
  };
  // clang-format on
}

const std::vector<TableKind>& table_kinds() {
  // clang-format off
  static const std::vector<TableKind> kinds{
    {"link", Trait::needs_network},
    // Those that are by round need no network, which their readers see to.
    {"fault", Trait::prefers_network, list_keys_of_faults()},
    {"change", Trait::prefers_network, {"neighbours"}},
    {"message", Trait::needs_network},
    {"timer", Trait::needs_network},
    {"host", Trait::needs_network},
  };
  // clang-format on
  return kinds;
}

}  // namespace locus
