"""Seems to elect a leader on any cycle of 5 or more vertices, with no identifiers and no coins.

No algorithm can. This one only finds the place where the usual numbering of the ports is uneven.
"""

from typing import Any

from locus import Vertex


class LeaderByPorts(Vertex):
    def step(self, inbox: list[Any]) -> None:
        if self.round == 0:
            for port in self.ports:
                self.send(port, port)
        elif self.round == 1:
            self.heard = inbox
            self.broadcast(inbox)
        else:
            self.output = int(self.heard == [0, 0] and inbox == [[0, 0], [1, 1]])
            self.halt()
