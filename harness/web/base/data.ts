// What the program hands to the page. harness/page and harness/lab write it.
import type { Plot, Series } from "../plots/plot";

export type Command = "run" | "sample" | "verify" | "count" | "locality" | "synthesize";
/** Options by name, without the dashes. */
export type Options = Record<string, string | string[]>;

export interface Request {
  command: Command;
  options: Options;
  /** A scenario's tables by kind, such as `fault`. */
  tables?: Record<string, Options[]>;
}

export interface Graph {
  names: string[];
  /** What the file calls the vertices besides. It may be empty, or have gaps. */
  labels: string[];
  edges: [number, number][];
  attributes: Partial<Record<string, (number | null)[]>>;
  /** The port of each neighbour of each vertex in turn, if they do not simply count up. */
  ports?: number[];
}

/**
 * What a fault or a change does, as harness/page/faults_json.cpp has resolved it. Times are in
 * nanoseconds. A vertex is `absent` and an edge `missing` in a network that changes.
 */
export interface Fault {
  kind: "crash" | "cut" | "slow" | "byzantine" | "stop" | "corrupt" | "absent" | "missing";
  /** The two moments are rounds. */
  byRound: boolean;
  amnesia?: boolean;
  from: number;
  until: number | null;
  vertices: number[];
  /** A cut loses what goes from its vertices to these. */
  to?: number[];
  /** A partition is two cuts, one from each side. */
  side?: "smaller" | "larger";
}

export type Mark = "winner" | "proposal" | "accepted" | "failed-check" | "undefined-conditional";

export interface Recording {
  style: "alpha" | "beta" | "gamma" | "none" | "events";
  /** The command ran on another engine, and this is the same sample on `simulated`. */
  rerun: boolean;
  /** Other people's programs ran. A step is then a client's operation, and its round its number. */
  realTime?: boolean;
  /** No network made this sample, so it has no history. */
  still?: boolean;
  /** Under `--reach all`, a synchronizer joins all vertices, whatever the graph. */
  reachesAll?: boolean;
  /** For β and γ: each vertex's parent in its tree. */
  parents?: (number | null)[];
  /** When the events stop, if the run has too many. */
  cutAt: number | null;
  faults: Fault[];
  texts: string[];
  steps: [
    time: number,
    vertex: number,
    round: number,
    value: number,
    state: number,
    halted: number,
    marks: [Mark, number][],
    waitingLine?: number,
  ][];
  /** In the event style, three numbers for each step: the kind of its cause, a peer, and text. */
  causes?: number[];
  /** Five numbers for each invocation or response: time, vertex, number, which it is, and text. */
  operations?: number[];
  /** Five numbers for each packet that a full downlink has lost: time, from, to, round and payload. */
  overflows?: number[];
  /** Ten numbers each: sent, delay, from, to, round, label, payload, bits, fate and flags. */
  packets: number[];
}

export interface Traffic {
  whole: boolean;
  rounds: [messages: number, control: number, resent: number, bits: number, controlBits: number][];
}

/** A checker's measures of one run, over time. */
export interface Measures {
  inRounds: boolean;
  /** Of a long run only every so many measurements are here. */
  stride: number;
  series: Series[];
}

export interface Tally {
  samples: number;
  /** A row may add up several `states`. */
  rows: { label: string; exact: number; sampled: number; states: number }[];
}

export interface StoryLine {
  kind: "loop" | "fault" | "change" | "step" | "loss" | "wait";
  vertex: string;
  time_ns?: number;
  round?: number;
  text: string;
  /** Places of earlier lines. */
  causes: number[];
}

/** A graph with identifiers and ports, as `synthesize` tells of it. All lists are by vertex. */
export interface Instance {
  graph: string;
  options: string;
  names: string[];
  ids: number[] | null;
  ports: number[][];
  /** Equal views have equal letters. */
  views: string[];
  outputs?: number[];
}

/** The keys of a command's JSON that the page reads. */
export interface Result {
  error?: string;
  status?: string;
  engine?: string;
  protocol?: string;
  workload?: string;
  checker?: string;
  valid?: boolean | null;
  audit?: string;
  graph?: { vertices: number; edges: number; max_degree: number };
  rounds?: number | null;
  virtual_ms?: number;
  messages?: {
    protocol: number;
    control: number;
    retransmitted: number;
    dropped: number;
    servers?: number;
  };
  /** By run and vertex. */
  outputs?: unknown[][];
  story?: StoryLine[];
  operations?: { invoked?: number };
  /** The operations that no order fits. */
  contradiction?: { vertex: string; op: number }[];
  blocked?: string[];
  waiting?: string[];
  samples?: number;
  iterations?: number | null;
  infeasible?: number;
  guarantee?: { kind: string };
  verdict?: string;
  total_variation?: number;
  noise_floor?: number;
  curve?: { iterations: number; total_variation: number; bound: number | null }[];
  method?: string;
  log_z?: number | null;
  log_z_low?: number | null;
  log_z_high?: number | null;
  count?: string | null;
  schedule?: (number | null)[];
  schedule_stride?: number;
  schedule_length?: number | null;
  sweeps?: number | null;
  distance?: number | null;
  dependence?: number;
  lower_bound?: number;
  correlation?: number;
  joint?: number[][];
  dependence_by_distance?: number[];
  path_bounds?: number[];
  possible?: boolean | null;
  views?: number;
  witness?: Instance[] | null;
  example?: Instance;
  submissions?: { points: number | null; cases: CaseMark[] }[];
}

export interface CaseMark {
  name: string;
  passed: boolean;
  /** Null if it could not be graded. */
  points: number | null;
  possible: number;
  reason?: string;
  replay?: string;
}

export interface Outcome {
  command: Command | "hunt" | "explore" | "grade";
  /** The first value of each. */
  options: Partial<Record<string, string>>;
  line: string;
  scenario: string;
  status: number;
  summary: string;
  result: Result;
}

/** A command shows its work piece by piece, and the outcome comes last. */
export interface Part {
  graph?: Graph;
  ports?: Graph["ports"];
  /** Why there is no graph. */
  undrawn?: string;
  recording?: Recording;
  /** The start of a long run, ahead of its recording. */
  preview?: Recording;
  /** The number of a run that went wrong. The last recording, traffic and measures are its own. */
  failing?: number;
  traffic?: Traffic;
  measures?: Measures;
  sample?: number[];
  tally?: Tally;
  plots?: Plot[];
  /** What the user's code has printed. */
  log?: string;
  /** For a search: the run that repeats its failure, and that the other parts are about. */
  replay?: Outcome;
  /** In the playground: the files that the command has made or changed. */
  written?: Record<string, string>;
  outcome?: Outcome;
}

export interface News {
  activity: string;
  share: number;
  parts: Part[];
}

export interface Choice {
  usage: string;
  summary: string;
  /** Options with which it runs. */
  example?: string;
}

export interface LabData {
  kind: "lab";
  first: Request | null;
  largestUpload: number;
  graphs: Choice[];
  models: Choice[];
  protocols: Choice[];
  samplers: Choice[];
}

/** The lessons without a server: all the news of each run, by the JSON of its request. */
export interface ExportData {
  kind: "lessons";
  stored: Partial<Record<string, News>>;
}

export type PageData =
  | LabData
  | ExportData
  | { kind: "report"; parts: Part[] }
  | { kind: "plots"; title: string; plots: Plot[]; text: string };
