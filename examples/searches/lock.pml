/* lock.py on star:3. */
bool request[2] = true;
bool release[2], grant[2], inside[2], busy;
chan queue = [2] of { bit };

active [2] proctype serve() {
  bit next;
end: do :: atomic { request[_pid % 2] || release[_pid % 2] ->
    busy = busy && request[_pid % 2]; request[_pid % 2] = 0; release[_pid % 2] = 0;
    if :: IN_ORDER -> queue ! _pid % 2 :: else -> queue !! _pid % 2 fi;
    if :: !busy -> busy = 1; queue ? next; grant[next] = 1; next = 0 :: else fi } od
}
active [2] proctype client() {
end: do
  :: d_step { grant[_pid % 2] -> grant[_pid % 2] = 0; inside[_pid % 2] = 1 }
  :: d_step { inside[_pid % 2] -> inside[_pid % 2] = 0; release[_pid % 2] = 1 }
  od
}

ltl all_get_turns { []<> inside[0] && []<> inside[1] }
