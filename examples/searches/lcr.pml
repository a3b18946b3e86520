/* The library's lcr on a ring of N with FIFO links, and identifiers that fall along the way. */
#define ELECTED 255
chan link[N] = [N + 1] of { byte };
byte leaders;

proctype vertex(chan from, to; byte id) {
  xr from; xs to;
  byte heard;
  bool leads;
  to ! id;
end: do :: from ? heard ->
    if
    :: heard == ELECTED -> if :: !leads -> to ! ELECTED :: else fi
    :: heard == id -> leads = 1; leaders++; assert(leaders == 1); to ! ELECTED
    :: heard != ELECTED && heard > id -> to ! heard
    :: else
    fi
  od
}

init {
  byte v;
  atomic { for (v : 0 .. N - 1) { run vertex(link[v], link[(v + 1) % N], N - 1 - v) } }
}
