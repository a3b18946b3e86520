#include "locus/harness/runs/trace_file.hpp"

#include <algorithm>

#include "locus/actors/engines/engines.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string cause_of(const Cause& cause, const Graph& graph) {
  using enum Stimulus::Kind;
  std::string text = fmt::format(R"({{"kind":"{}")", name_of(cause.kind));
  const std::string peer = json_string(graph.name(cause.peer));
  if (cause.kind == link_up || cause.kind == link_down) text += R"(,"to":)" + peer;
  if (cause.kind == message || cause.kind == receive) {
    text += fmt::format(R"(,"from":{},"turn":{},"payload":{})", peer, cause.turn,
                        json_string(cause.words));
  } else if (cause.kind == timer) {
    text += fmt::format(R"(,"turn":{},"timer":{})", cause.turn, json_string(cause.words));
  }
  return text + '}';
}

std::string operation_of(const OperationEvent& event) {
  std::vector<std::string> arguments;
  std::ranges::transform(event.arguments, std::back_inserter(arguments), to_json_text);
  return fmt::format(R"({{"kind":"{}","op":{},"name":{},"arguments":[{}]{}}})",
                     event.result ? "respond" : "invoke", event.number, json_string(event.name),
                     join(arguments, ","),
                     event.result ? R"(,"result":)" + to_json_text(*event.result) : "");
}

/// An event as the fields of a JSON object, in both formats.
std::string fields_of(const TraceEvent& event, const Graph& graph) {
  std::string text = fmt::format(R"("event":"{}","time_ns":{},"vertex":{})", name_of(event.kind),
                                 event.time.count(), json_string(graph.name(event.vertex)));
  const auto add_if = [&](bool wanted, const char* key, const std::string& value = "true") {
    if (wanted) text += fmt::format(R"(,"{}":{})", key, value);
  };
  if (event.kind == TraceEvent::Kind::step) {
    text += fmt::format(R"(,"round":{},"value":{})", event.round, to_json_text(event.value));
    std::vector<std::string> marks;
    marks.reserve(event.marks.size());
    for (const auto& [mark, detail] : event.marks) {
      marks.push_back(fmt::format(R"(["{}",{}])", name_of(mark), detail));
    }
    add_if(!event.state.empty(), "state", json_string(event.state));
    add_if(!marks.empty(), "marks", '[' + join(marks, ",") + ']');
    std::vector<std::string> operations;
    std::ranges::transform(event.operations, std::back_inserter(operations), operation_of);
    add_if(!operations.empty(), "operations", '[' + join(operations, ",") + ']');
    add_if(!event.waiting_line.empty(), "waits_at", json_string(event.waiting_line));
    add_if(event.halted, "halted");
    add_if(event.busy.count() > 0, "busy_ns", std::to_string(event.busy.count()));
    if (event.cause)
      text += fmt::format(R"(,"turn":{},"cause":{})", event.turn, cause_of(*event.cause, graph));
  } else if (event.kind == TraceEvent::Kind::packet) {
    text += fmt::format(R"(,"to":{},"round":{},"kind":"{}","bits":{},"arrival_ns":{},"fate":"{}")",
                        json_string(graph.name(event.peer)), event.round, event.label, event.bits,
                        event.arrival.count(), name_of(event.fate));
    add_if(event.payload_bits > 0, "payload_bits", std::to_string(event.payload_bits));
    add_if(!event.payload.empty(), "payload", json_string(event.payload));
    add_if(event.retransmission, "retransmission");
    add_if(event.duplicate, "duplicate");
    add_if(event.corrupted, "corrupted");
    add_if(event.overflowed, "overflow");
    add_if(event.addressed, "addressed");
  } else {
    using enum TraceEvent::Kind;
    add_if(event.kind == link_up || event.kind == link_down || event.kind == omit, "to",
           json_string(graph.name(event.peer)));
    add_if(event.kind == overflow, "from", json_string(graph.name(event.peer)));
    add_if(event.kind == omit || event.kind == overflow, "round", std::to_string(event.round));
    add_if(event.kind == omit || event.kind == overflow, "payload", json_string(event.payload));
  }
  return text;
}

class JsonLinesTrace : public TraceFile {
 public:
  JsonLinesTrace(const std::string& path, const Graph& graph, const std::string& header)
      : file_(path), graph_(graph) {
    write(header);
  }

  void begin(std::uint32_t sample) override {
    write(fmt::format(R"("event":"begin","sample":{})", sample));
  }
  void record(const TraceEvent& event) override { write(fields_of(event, graph_)); }
  void end(const RunResult& result) override {
    write(fmt::format(R"("event":"end","status":"{}","rounds":{})", name_of(result.status),
                      result.cost.rounds));
  }
  void commit() override { file_.commit(); }

 private:
  void write(const std::string& fields) { file_.write('{' + fields + "}\n"); }

  OutputFile file_;
  const Graph& graph_;
};

/// A process for each sample, a thread for each vertex, and an arrow for each delivered packet.
class ChromeTrace : public TraceFile {
 public:
  ChromeTrace(const std::string& path, const Graph& graph, const std::string& header)
      : file_(path), graph_(graph) {
    file_.write('{' + header + R"(,"traceEvents":[)");
  }

  void begin(std::uint32_t sample) override {
    sample_ = sample;
    write(0, {},
          fmt::format(R"("ph":"M","name":"process_name","args":{{"name":"sample {}"}})", sample));
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      write(v, {},
            fmt::format(R"("ph":"M","name":"thread_name","args":{{"name":{}}})",
                        json_string("vertex " + graph_.name(v))));
    }
  }

  void record(const TraceEvent& event) override {
    const bool is_packet = event.kind == TraceEvent::Kind::packet;
    const bool arrives = is_packet && event.fate == TraceEvent::Fate::delivered;
    std::string name = name_of(event.kind);
    if (event.kind == TraceEvent::Kind::step) name = fmt::format("round {}", event.round);
    if (is_packet) name = fmt::format("{} {}", event.label, arrives ? "sent" : name_of(event.fate));
    const auto arrow = [&](const char* end) {
      return arrives ? fmt::format(R"(,"bind_id":"{:#x}","{}":true)", arrows_, end) : "";
    };
    ++arrows_;
    write(event.vertex, event.time,
          fmt::format(R"("ph":"X","dur":0,"cat":"{}","name":"{}"{},"args":{{{}}})",
                      name_of(event.kind), name, arrow("flow_out"), fields_of(event, graph_)));
    if (!arrives) return;
    write(event.peer, event.arrival,
          fmt::format(R"("ph":"X","dur":0,"cat":"packet","name":"{} arrives"{})", event.label,
                      arrow("flow_in")));
  }

  void commit() override {
    file_.write("\n]}\n");
    file_.commit();
  }

 private:
  void write(Vertex vertex, Duration time, const std::string& fields) {
    // Viewers treat process and thread 0 as the kernel's.
    file_.write(fmt::format("{}\n{{\"pid\":{},\"tid\":{},\"ts\":{}.{:03},{}}}", separator_,
                            std::uint64_t{sample_} + 1, vertex + 1, time.count() / 1000,
                            time.count() % 1000, fields));
    separator_ = ",";
  }

  OutputFile file_;
  const Graph& graph_;
  std::uint32_t sample_ = 0;
  std::uint64_t arrows_ = 0;
  const char* separator_ = "";
};

}  // namespace

std::unique_ptr<TraceFile> open_trace(const std::string& path, const Graph& graph,
                                      const std::string& header) {
  if (extension_of(path) == ".json") return std::make_unique<ChromeTrace>(path, graph, header);
  return std::make_unique<JsonLinesTrace>(path, graph, header);
}

}  // namespace locus
