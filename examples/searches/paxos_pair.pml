/* paxos_pair.py with A acceptors. A message on its way is a number in the place of its link. */
#define MAJORITY (A / 2 + 1)
#define P (_pid / A)
#define Q (_pid % A)
bool prepare[2 * A] = true;
bool accepted[2 * A];
byte promise[2 * A], proposal[2 * A];
byte promised[A], ballot[A], held[A];
byte promises[2], accepts[2], best[2], decided[2];
byte value[2] = { 1, 2 };
hidden byte each;

active [2 * A] proctype link() {
end: do
  :: d_step { prepare[_pid] -> prepare[_pid] = 0;
    if
    :: P + 1 > promised[Q] -> promised[Q] = P + 1; promise[_pid] = 1 + 4 * ballot[Q] + held[Q]
    :: else
    fi }
  :: d_step { proposal[_pid] ->
    if
    :: P + 1 >= promised[Q] ->
      promised[Q] = P + 1; ballot[Q] = P + 1; held[Q] = proposal[_pid]; accepted[_pid] = 1
    :: else
    fi; proposal[_pid] = 0 }
  :: d_step { promise[_pid] ->
    if
    :: promises[P] < MAJORITY -> promises[P]++;
      if
      :: (promise[_pid] - 1) / 4 > best[P] ->
        best[P] = (promise[_pid] - 1) / 4; value[P] = (promise[_pid] - 1) % 4
      :: else
      fi;
      if
      :: promises[P] == MAJORITY -> for (each : 0 .. A - 1) { proposal[P * A + each] = value[P] }
      :: else
      fi
    :: else
    fi; promise[_pid] = 0 }
  :: d_step { accepted[_pid] -> accepted[_pid] = 0;
    if
    :: accepts[P] < MAJORITY -> accepts[P]++;
      if :: accepts[P] == MAJORITY -> decided[P] = value[P] :: else fi
    :: else
    fi; assert(!decided[0] || !decided[1] || decided[0] == decided[1]) }
  od
}
