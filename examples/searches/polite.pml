/* polite.py. Each message and timer is a process, so weak fairness is the fairness of a network. */
bool asking[2], decided[2], question[2], yes[2], no[2];
bool timer[2] = true;

active [2] proctype ring() {
end: do :: d_step { timer[_pid % 2] -> timer[_pid % 2] = 0; asking[_pid % 2] = 1; question[1 - _pid % 2] = 1 } od
}
active [2] proctype answer() {
end: do :: d_step { question[_pid % 2] -> question[_pid % 2] = 0;
    if
    :: asking[_pid % 2] && !(YIELDS && _pid % 2 == 0) -> no[1 - _pid % 2] = 1
    :: else -> yes[1 - _pid % 2] = 1
    fi } od
}
active [2] proctype hear() {
end: do
  :: d_step { yes[_pid % 2] -> yes[_pid % 2] = 0; asking[_pid % 2] = 0; decided[_pid % 2] = 1 }
  :: d_step { no[_pid % 2] -> no[_pid % 2] = 0; asking[_pid % 2] = 0; timer[_pid % 2] = 1 }
  od
}

ltl all_decide { <>[] (decided[0] && decided[1]) }
