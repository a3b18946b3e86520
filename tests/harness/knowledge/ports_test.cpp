#include <set>

#include "harness/grading/course.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus::test {
namespace {

const std::string by_ports =
    " --protocol examples/python/leader_by_ports.py --check leader --ids none";

/// Each outputs, by port, the sender of what came there and the port that it was sent on.
const std::vector<std::string_view> greeters{R"(
    def step(self, inbox):
        for port in self.ports: self.send(port, [self.id, port])
        if self.round == 1:
            assert [id for id, _ in inbox] == self.neighbour_ids
            self.output = inbox; self.halt())",
                                             R"(
    def on_start(self):
        self.output = [None] * self.degree
        for port in self.ports: self.send(port, [self.id, port])
    def on_message(self, port, message): self.output[port] = message)"};

TEST_CASE_METHOD(Workshop,
                 "messages follow the ports of a table, on every engine and in a search") {
  const json wanted = json::parse("[[[2,1],[1,0]], [[0,1],[2,0]], [[1,1],[0,0]]]");
  const std::string ports =
      " --graph cycle:3 --ports " + write("ports.csv", "0,2,1\n2,1,0\n") + " --check " +
      write("check.py",
            "def check(graph, outputs): return graph.ports == [[2, 1], [0, 2], [1, 0]]");
  for (const std::string& engine : all_engines)
    CHECK(outputs("--protocol " + protocol(greeters[0]) + ports + engine) == wanted);
  CHECK(outputs("--protocol " + protocol(greeters[1]) + ports + " --loss 20%") == wanted);
  for (const auto& [greeter, more] : {std::pair{greeters[0], " --each-coin"}, {greeters[1], ""}}) {
    const json search =
        locus_json("explore --ids sequential --protocol " + protocol(greeter) + ports + more);
    CHECK(search["exit"] == 0);
    CHECK(search["outcomes"] == json::array({wanted}));
    CHECK(search["fixed"] == json::array({"ids", "ports"}));
  }
}

TEST_CASE_METHOD(Workshop, "a table of ports may be written in many ways") {
  const std::string tree = "--graph cycle:3 --protocol mst ";
  const json wanted = json::parse("[[0,1],[0],[1]]");
  CHECK(outputs(tree) != wanted);
  CHECK(outputs(tree + "--ports-of 0=2,1 --ports-of 2=1,0") == wanted);
  for (const char* text :
       {"vertex;0;1\r\n0;2;1\r\n2;1;0\r\n", "0: 2 1\n2: 1 0", ",0,1\n0,2,1.0\n2,1,0.0\n",
        "0: 2, 1\n2: 1, 0\n", "node,neighbours\n0,\"[2, 1]\"\n2,\"[1, 0]\"\n"})
    CHECK(outputs(tree + "--ports " + write("ports.txt", text)) == wanted);
}

TEST_CASE_METHOD(Workshop, "wrong ports and bounds are refused with their cause") {
  const std::string run = "--graph cycle:4 --protocol luby-mis ";
  const auto table = [&](const char* text) {
    return refusal(run + "--ports " + write("p.csv", text));
  };
  CHECK_THAT(table("0,1,3\n1,0,3\n"), Contains(":2") && Contains("'3' is no neighbour of '1'"));
  CHECK_THAT(table("0,1,1\n"), Contains("twice"));
  CHECK_THAT(table("0,1\n"), Contains("lacks its neighbour '3'"));
  CHECK_THAT(table("9,1,3\n0,1,3\n"), Contains("no vertex '9'"));
  CHECK_THAT(table("vertex,port1,port0\n0,1,3\n"), Contains("order of the ports"));
  CHECK_THAT(table("vertex,0,1\n,3,1\n1,0,2\n"), Contains("does not start with a vertex"));
  CHECK_THAT(table("a,b,c\n"), Contains("no row"));
  CHECK_THAT(refusal(run + "--ports randm"), Contains("not sorted, random or a file"));
  CHECK_THAT(refusal(run + "--vertex-bound 3"), Contains("at least 4"));
  CHECK_THAT(refusal(run + "--degree-bound 1"), Contains("at least 2"));
  CHECK_THAT(refusal("--graph cycle:4 --protocol bfs --root none"), Contains("needs a root"));
  CHECK_THAT(refusal("--graph complete:3 --protocol paxos --neighbour-ids no"),
             Contains("--neighbour-ids"));
  CHECK_THAT(refusal("--graph cycle:4 --protocol chord --reach all --vertex-bound 5"),
             Contains("true number"));
  CHECK_THAT(locus_json("explore --each-ports --ports random " + run)["error"],
             Contains("--each-ports"));
}

TEST_CASE_METHOD(Workshop,
                 "a search meets each numbering once, and --ports random follows the seed") {
  const std::string options =
      " --graph star:4 --ids sequential --protocol " + protocol(greeters[0]);
  const json all = locus_json("explore --each-ports" + options);
  CHECK(all["outcome_count"] == 6);
  CHECK(all["fixed"] == json{"ids"});
  CHECK(locus_json("explore --graph path:3 --ports random --protocol echo")["seeds"] > 1);
  const auto drawn = [&](int seed) {
    return locus_json(
        fmt::format("run --graph grid:5x5 --protocol mst --ids sequential --ports random --seed {}",
                    seed))["outputs"];
  };
  CHECK(drawn(1) == drawn(1));
  CHECK(drawn(1) != drawn(2));
}

TEST_CASE_METHOD(Workshop,
                 "both searches break a leader that is elected by ports, whatever the names") {
  const std::string graph =
      write("ring.csv", "from,to\n\"a,b\",c=d\nc=d,e\\f\ne\\f,g h\ng h,i\ni,\"a,b\"\n");
  const std::string options = " --seed 1 --out " + path("f.toml") + " --graph " + graph + by_ports;
  CHECK(locus_json("explore" + options)["exit"] == 0);
  for (const char* search : {"explore", "hunt --faults none"}) {
    const json found = locus_json(search + (" --each-ports" + options));
    CHECK(found["exit"] == 1);
    CHECK(found["replays"] == true);
    CHECK_THAT(contents_of(path("f.toml")), Contains("ports-of"));
    CHECK(shell(found["replay"]).status == 1);
  }
}

TEST_CASE_METHOD(Workshop, "the built-ins are right with any ports, and with loose bounds") {
  for (const Classic& classic : classics()) {
    const std::string name =
        classic.name() == "gather" ? "gather:radius=2" : std::string(classic.name());
    const std::string graph = name == "cole-vishkin" ? "tree:n=40,arity=3" : "gnp:n=40,p=0.15";
    const std::string weights = name == "mst" ? " --weight random" : "";
    CAPTURE(name);
    CHECK(run(fmt::format(
              "--protocol {} --graph {} --ports random --vertex-bound 50 --degree-bound 900 "
              "--neighbour-ids no{}",
              name, graph, weights))["valid"] == true);
    const json search =
        locus_json(fmt::format("explore --each-ports --seed 1 --protocol {} --graph {}", name,
                               name == "cole-vishkin" ? "star:4" : "graph6:Cz"));
    CHECK(search["exhaustive"] == true);
  }
  CHECK(locus_json(
            "explore --graph cycle:4 --orient ring --protocol lcr --each-ports")["exhaustive"] ==
        true);
}

TEST_CASE_METHOD(Workshop, "a vertex is told the bounds, and nothing that gives the truth away") {
  const std::string options =
      "run --graph path:3 --root none --vertex-bound 1000 --degree-bound 7 --neighbour-ids no "
      "--protocol " +
      protocol(R"(
    def step(self, inbox):
        self.output = [self.is_root, self.max_vertices, self.max_degree, hasattr(self, "neighbour_ids"), self.id_bound]
        self.halt())");
  CHECK(locus_json(options)["outputs"][0][0] == json{false, 1000, 7, false, 1 << 20});
  CHECK(locus_json(options + " --ids 2,0,1")["outputs"][0][0] == json{false, 1000, 7, false, 1000});
}

TEST_CASE_METHOD(Workshop,
                 "a plug-in for Locus 0.2.0 is known, and refused what it cannot follow") {
  // The version and the layout that it has, on 64-bit Linux.
  const std::string source = write("old.c", "unsigned locus_plugin_entry[6] = {2, 2540321272U};");
  REQUIRE(shell(fmt::format("g++ -x c -shared -fPIC {} -o {}", source, path("old.so"))).status ==
          0);
  CHECK_THAT(refusal("--graph path:2 --degree-bound 3 --protocol " + path("old.so")),
             Contains("--degree-bound") && Contains("built for Locus 0.2.0"));
}

TEST_CASE_METHOD(Workshop, "the audit says what a protocol's validity depends on") {
  const auto reliance = [&](const std::string& check, const std::string& output) {
    const json result =
        run("--graph path:3 --audit --check " + check + " --protocol " +
            protocol("\n    def step(self, inbox): self.halt(); self.output = " + output));
    CHECK(result["exit"] == 0);
    return result["depends_on"];
  };
  CHECK(reliance("size", "self.max_vertices") == json{"vertex-bound"});
  CHECK(reliance("leader", "len(self.neighbour_ids) == self.max_degree") ==
        json::array({"degree-bound", "neighbour-ids"}));
  CHECK(locus_json("run --graph cycle:5 --audit --seed 1" + by_ports)["depends_on"] ==
        json{"ports"});
  // With no root, this one would set timers for ever.
  CHECK(run("--graph path:2 --audit --check flood --protocol " + protocol(R"(
    def on_start(self): self.on_message(0, 1) if self.is_root else self.set_timer(1)
    def on_timer(self, timer): self.output or self.set_timer(1)
    def on_message(self, port, message): self.output = 1; self.broadcast(1); self.halt())"))
            ["depends_on"] == json{"root"});
}

TEST_CASE_METHOD(Course, "a case of an assignment can take away what a submission leans on") {
  write("ports.csv", "0,5,1\n");
  write("a.toml",
        "graph = 'cycle:6'\n[[case]]\n[[case]]\nroot = 'none'\npoints = 2\n"
        "[[case]]\nvertex-bound = 9\ndegree-bound = 3\npoints = 4\n[[case]]\nports = "
        "'ports.csv'\npoints = 8\n"
        "[[case]]\ncommand = 'explore'\neach-ports = true\nneighbour-ids = false\npoints = 16\n");
  write("check.py", "def check(graph, outputs): return sum(outputs) == 1");
  write("ports.py", contents_of("examples/python/leader_by_ports.py"));
  protocol(
      "\n    def step(self, inbox): self.halt(); self.output = self.is_root and self.max_vertices "
      "== 6 and self.neighbour_ids != []",
      "", "root.py");
  CHECK(grade("ports.py root.py") == json{1 + 2 + 4, 1 + 8});
}

TEST_CASE_METHOD(Workshop, "each copy in a lift has the view of its original, under any ports") {
  const std::string base = write("base.edges", "a b\nb c\nc a\nc d\nd a\nd e\n");
  const std::string viewer = " --seed 1 --ids none --protocol " + protocol(R"(
    def step(self, inbox):
        self.output = __import__("zlib").crc32(repr(inbox).encode())
        for port in self.ports: self.send(port, (port, self.output))
        if self.round == 8: self.halt())");
  std::set<json> all;
  for (const std::string& ports :
       {std::string("sorted"), std::string("random"), write("p.csv", "d,e,c,a\n")}) {
    const json below =
        locus_json("run --graph " + base + " --ports " + ports + viewer)["outputs"][0];
    const json above = locus_json("run --graph lift:k=3,seed=5,of=" + base + " --ports " + ports +
                                  viewer)["outputs"][0];
    REQUIRE(above.size() == 15);
    for (std::size_t v = 0; v < 15; ++v) CHECK(above[v] == below[v / 3]);
    all.insert(below);
  }
  CHECK(all.size() == 3);
  CHECK(outputs("--protocol echo --graph lift:k=4,of=regular:n=10,d=3,seed=2")[0] == 40);
  CHECK_THAT(refusal("--protocol echo --graph lift:k=2"), Contains("of=GRAPH"));
  CHECK(run("--protocol echo --graph lift:k=1e9,of=cycle:3")["exit"] == 3);
  CHECK(run("--protocol echo --graph lift:k=2,of=" + base + " --out " + base)["exit"] == 2);
}

}  // namespace
}  // namespace locus::test
