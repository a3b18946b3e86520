/* blocking.py on star:3. With STOPS the manager may stop. */
bool vote[2] = true;
bool order[2], decided[2], stopped, ticked;
byte heard;

active [2] proctype count() {
end: do :: d_step { vote[_pid % 2] && !stopped -> vote[_pid % 2] = 0; heard++;
    if :: heard == 2 -> order[0] = 1; order[1] = 1 :: else fi } od
}
active [2] proctype obey() {
end: d_step { order[_pid % 2] -> order[_pid % 2] = 0; decided[_pid % 2] = 1 }
}
active [2] proctype tick() {
end: do :: d_step { !decided[_pid % 2] -> ticked = !ticked } od
}
active proctype fault() {
  if :: STOPS -> stopped = 1 :: skip fi
}

ltl all_decide { <>[] (decided[0] && decided[1]) }
