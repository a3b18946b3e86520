#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <set>

#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

using Row = std::map<std::string, std::string>;

/// Without the time, which differs from run to run.
std::vector<Row> rows_of(const std::string& path) {
  const std::string text = contents_of(path);
  TableReader table(text, path);
  table.next();
  const std::vector<std::string> header(table.cells().begin(), table.cells().end());
  std::vector<Row> rows;
  while (table.next()) {
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < table.cells().size(); ++i) row[header.at(i)] = table.cells()[i];
    row.erase("wall_s");
  }
  return rows;
}

struct SweepFolder : ScratchFolder {
  std::string command(const std::string& toml) const {
    return "sweep " + write("sweep.toml", toml) + " --out " + path("out.csv");
  }
  std::vector<Row> rows() const { return rows_of(path("out.csv")); }
};

}  // namespace

TEST_CASE("a sweep has a row for each combination, with seeds that pair and repeat them") {
  const SweepFolder folder;
  const auto result = locus_json(folder.command(R"(
    graph = "gnp:n=20,p=0.2"
    protocol = ["luby-mis", "bfs"]
    loss = ["0%", "20%"]
    repetitions = 3)"));
  std::vector<Row> rows = folder.rows();
  REQUIRE((result["exit"] == 0 && rows.size() == 12));
  std::set<std::string> graphs;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CHECK(rows[i]["graph_seed"] == rows[i % 3]["graph_seed"]);
    graphs.insert(rows[i]["graph_seed"]);
  }
  CHECK(graphs.size() == 3);
  Row& last = rows.back();
  const auto alone =
      locus_json(fmt::format("run --graph {},seed={} --protocol bfs --loss 20% --seed {}",
                             last["graph"], last["graph_seed"], last["seed"]));
  CHECK(alone["messages"]["dropped"].dump() == last["dropped"]);
}

TEST_CASE("a failed run is a row that says why, and an option that does not apply is blank") {
  const SweepFolder folder;
  locus_json(folder.command(R"(
    graph = "cycle:3"
    model = "coloring:q=3"
    protocol = ["exact", "luby-glauber"]
    epsilon = 0.01)"));
  std::vector<Row> rows = folder.rows();
  CHECK((rows.at(0)["status"] == "complete" && rows[0]["epsilon"].empty()));
  CHECK((rows.at(1)["status"] == "refused" && rows[1]["epsilon"] == "0.01"));
  CHECK_THAT(rows[1]["error"], Contains("Dobrushin"));
}

TEST_CASE("a user's protocol stands beside a built-in, and the plots name both") {
  const SweepFolder folder;
  locus_json(folder.command("graph = [\"path:4\", \"path:8\"]\ncheck = \"flood\"") +
             " --protocol flood --protocol examples/python/flood.py --report " +
             folder.path("plots.html"));
  for (Row& row : folder.rows()) CHECK(row["valid"] == "yes");
  CHECK(folder.rows().size() == 4);
  CHECK_THAT(contents_of(folder.path("plots.html")), Contains("flood.py"));
}

TEST_CASE("after a kill, a sweep goes on without losing or repeating a row") {
  const std::string toml = R"(
    graph = "torus:20x20"
    protocol = "mix"
    iterations = 60
    loss = "5%"
    seed = 1
    repetitions = 30)";
  const SweepFolder whole;
  locus_json(whole.command(toml));
  const SweepFolder killed;
  shell(fmt::format(R"sh(locus {0} & until [ "$(cat {1} | wc -l)" -gt 3 ]; do sleep 0.005; done
                       kill -KILL $!; wait; printf '29,torus:20x' >> {1})sh",
                    killed.command(toml), killed.path("out.csv")));
  const auto resumed = locus_json(killed.command(toml));
  CHECK((resumed["resumed"] >= 3 && resumed["resumed"] < 30));
  CHECK((killed.rows() == whole.rows()));
}

TEST_CASE("a file that holds other results, or a user's own column, is left as it is") {
  const SweepFolder folder;
  const std::string toml = "graph = \"path:4\"\nprotocol = \"bfs\"\nseed = 1\n";
  const std::string out = folder.path("out.csv");
  const auto is_refused = [&](const std::string& changed) {
    const std::string before = contents_of(out);
    return locus_json(folder.command(changed))["exit"] == 2 && contents_of(out) == before;
  };
  locus_json(folder.command(toml));
  CHECK(is_refused(toml + "loss = \"5%\""));
  CHECK(locus_json(folder.command(toml + "repetitions = 2"))["resumed"] == 1);
  shell("sed -i '1s/$/,notes/; 2s/$/,mine/' " + out);
  CHECK(is_refused(toml + "repetitions = 3"));
  folder.write("out.csv", "my,data\n1,2\n");
  CHECK(is_refused(toml));
}

TEST_CASE("coupled copies meet sooner than is proved, and never where the chain is frozen") {
  for (const char* protocol : {"luby-glauber", "local-metropolis", "chromatic"}) {
    const auto result = locus_json(
        std::string("couple --graph torus:6x6 --model coloring:q=18 --seed 1 --protocol ") +
        protocol);
    CHECK(result["coalescence"]["mean_iterations"] > 1);
    CHECK(result["coalescence"]["mean_iterations"] < result["proved"]["iterations"]);
  }
  const auto cold =
      locus_json("couple --graph torus:6x6 --model ising:beta=2 --seed 1 --max-rounds 500");
  CHECK((cold["exit"] == 3 && cold["proved"].is_null()));
}
