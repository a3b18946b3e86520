#include "workshop.hpp"

using namespace locus::test;

namespace {

/// Outputs for each round its ports, whom it has heard, and what it has been told.
constexpr std::string_view diarist = R"(
    def __init__(self): self.output = []; self.news = ""
    def on_link_up(self, port): self.news += f"+{port}"
    def on_link_down(self, port): self.news += f"-{port}"
    def step(self, inbox):
        assert self.degree == len(self.ports) and len(inbox) == len(self.neighbour_ids) == len(self.weights)
        heard = "".join(message or "." for message in inbox)
        self.output.append(f"{self.news}{list(self.ports)}{heard}"); self.news = ""
        self.broadcast(str(self.id)))";

/// Measures the network, and holds that the vertices' ports agree with it.
constexpr std::string_view census = R"(
    def step(self, inbox): self.output = sorted(self.neighbour_ids[port] for port in self.ports)
def invariant(graph, outputs, now):
    assert all(outputs[v] == sorted(graph.neighbours[v]) for v in graph.vertices)
def measure(graph, outputs, now): return {"vertices": len(graph.vertices), "edges": len(graph.edges)})";

}  // namespace

TEST_CASE_METHOD(Workshop, "a vertex learns of an edge only when it comes, under the next port") {
  const std::string options =
      "--graph path:3 --until 3 --protocol " + protocol(diarist) +
      scenario(
          "change",
          {"kind='add-edge';from='2';to='0';round=1", "kind='remove-edge';from='1';to='2';round=2",
           "kind='join';vertex='new';neighbours=['2'];round=2", "kind='leave';vertex='1';round=3"});
  for (const std::string& engine : all_engines) {
    const json got = outputs(options + engine);
    CHECK(got[1] == nullptr);
    CHECK(got[2] == json{"[0].", "+1[0, 1]1.", "-0+2[1, 2].0.", "[1, 2].03"});
    CHECK(got[3] == json{"[0].", "[0]2"});
  }
}

TEST_CASE_METHOD(Workshop, "a table of changes gives the same as the scenario's tables") {
  const std::string options = "--graph path:3 --until 3 --protocol " + protocol(diarist);
  const json wanted =
      outputs(options + scenario("change", {"kind='join';vertex='x';neighbours=['0','2'];round=1",
                                            "kind='remove-edge';from='0';to='1';round=2"}));
  const char* text =
      GENERATE("1 join x 0 2\n2 remove-edge 0 1\n",
               "kind,round,vertex,from,to,neighbours\nremove-edge,2,,0,1,\njoin,1,x,,,0,2\n",
               "\xef\xbb\xbfTime;Kind;From;To\r\n1;Join;x;0;2\r\n\r\n2;remove_edge;0;1\r\n");
  CHECK(outputs(options + " --changes " + write("c.csv", text)) == wanted);
}

TEST_CASE_METHOD(Workshop, "a list of contacts is a network by itself") {
  const std::string contacts = write("c.txt", GENERATE("1 a b 5A 5B\n2 a b 5A 5B\n5 b c 5B 5B\n",
                                                       "from,to,time\nb,c,5\na,b,1\nb,a,2\n"));
  const json got = outputs("--until 7 --changes " + contacts + " --protocol " + protocol(diarist));
  CHECK(got[0] == json{"[]", "+0[0].", "[0]1", "[0]1", "-0[].", "[].", "[].", "[]."});
  CHECK(got[2][6] == "[0]1");
  // Dates count from the first.
  CHECK(outputs("--changes " + write("d.txt", "1385982020 7 9\n1385982040 9 11\n") +
                " --protocol " + protocol(R"(
    def on_start(self): self.output = [self.degree]
    def on_link_down(self, port): self.output.append(self.now))"))[1] == json{1, 20.0, 40.0});
  CHECK_THAT(refusal("--protocol flood --changes " + write("e.txt", "1 4 100\n2 3 200\n")),
             Contains("which is the time"));
}

TEST_CASE_METHOD(Workshop, "churn and mobility follow the seed, and agree with what vertices see") {
  const std::string options = " --until 200 --series " + path("m.csv") + " --protocol " +
                              protocol(census) + " --check " + path("p.py");
  const auto mean_of = [&](std::size_t column) {
    const std::string text = contents_of(path("m.csv"));
    const auto rows = locus::split(locus::trim(text), '\n');
    double sum = 0;
    for (std::size_t row = 21; row < rows.size(); ++row)
      sum += *locus::to_number(locus::split(rows[row], ',')[column]);
    return sum / static_cast<double>(rows.size() - 21);
  };
  const json churned = outputs("--graph torus:5x5 --churn up=6,down=3 --engine lockstep" + options);
  CHECK(mean_of(2) == Approx(25.0 * 2 / 3).margin(1));
  CHECK(outputs("--graph torus:5x5 --churn up=6,down=3 --engine lockstep" + options) == churned);
  outputs("--graph torus:5x5 --churn up=3,down=6 --engine lockstep" + options);
  CHECK(mean_of(2) == Approx(25.0 / 3).margin(1));

  const std::string walkers = "--graph geometric:n=20,r=0.3,seed=2 --engine lockstep";
  const json walked = run(walkers + " --mobility speed=0.05" + options);
  CHECK((walked["exit"] == 0 && walked["changes"] > 500));
  CHECK(run(walkers + " --mobility speed=1e-12" + options).value("changes", 0) == 0);
}

TEST_CASE_METHOD(Workshop, "what is on a link when it goes is lost, and all else arrives once") {
  // Each message holds the time since which its link has been up.
  const json result = run("--graph complete:4 --churn up=30ms,down=5ms,until=200ms --protocol " +
                          protocol(R"(
    def on_start(self):
        self.since = dict.fromkeys(self.ports, self.now); self.got = set(); self.sent = 0; self.on_timer(0)
    def on_link_up(self, port): self.since[port] = self.now
    def on_timer(self, timer):
        self.sent += 1
        for port in self.ports: self.send(port, (self.since[port], self.sent, self.now > 0.2))
        if self.now < 0.25: self.set_timer(0.002)
    def on_message(self, port, message):
        assert message[0] == self.since[port] and (port, message) not in self.got
        self.got.add((port, message))
        self.output = [self.degree, sum(last for _, (_, _, last) in self.got)])",
                                   R"(
def check(graph, outputs):
    assert len(graph.vertices) > 1
    for v in graph.vertices: assert 25 * outputs[v][0] <= outputs[v][1] <= 26 * outputs[v][0], outputs)") +
                          " --check " + path("p.py") +
                          GENERATE(as<std::string>(), "", " --loss 30% --jitter 900us",
                                   " --rate 100kbit --links fifo"));
  CAPTURE(result.value("error", ""));
  CHECK((result["exit"] == 0 && result["changes"] > 20 && result["messages"]["dropped"] > 0));
}

TEST_CASE_METHOD(Workshop, "a change that cannot happen is refused before the run") {
  const auto refused = [&](const std::vector<std::string>& tables,
                           const char* protocol_name = "flood") {
    return refusal(
        fmt::format("--graph path:3 --protocol {}{}", protocol_name, scenario("change", tables)));
  };
  const std::string removal = "kind='remove-edge';from='0';to='1';round=";
  CHECK_THAT(refused({removal + "1", removal + "2"}),
             Contains("s.toml:6") && Contains("not there"));
  CHECK_THAT(refused({"kind='add-edge';from='0';to='1';round=1"}), Contains("there already"));
  CHECK_THAT(refused({"kind='leave';vertex='9';round=1"}), Contains("no vertex"));
  CHECK_THAT(refused({"kind='leave';round=1"}), Contains("vertex is missing"));
  CHECK_THAT(refused({"kind='join';vertex='1';round=1"}), Contains("there already"));
  CHECK_THAT(refused({"kind='leave';vertex='1';at='1ms'"}), Contains("give `round`"));
  CHECK_THAT(refused({removal + "1"}, "async-bfs"), Contains("has no rounds"));
  CHECK_THAT(refused({removal + "1"}, "mst"), Contains("stays as it is"));
  CHECK_THAT(refusal("--graph path:3 --protocol flood --churn up=5"), Contains("needs an end"));
  CHECK_THAT(refusal("--graph path:3 --protocol flood --until 5 --mobility speed=1"),
             Contains("geometric"));
  CHECK(run("--graph torus:99x99 --protocol flood --until 100000000 --churn up=2")["exit"] == 3);
  const json sampled = locus_json("marginals --samples 9 --graph path:3 --model hardcore" +
                                  scenario("change", {removal + "1"}));
  CHECK(sampled["exit"] == 2);
  CHECK_THAT(sampled["error"].get<std::string>(), Contains("stays as it is"));
}
