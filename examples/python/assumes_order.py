"""Wrong: it assumes that a link delivers messages in the order they were sent.

Each vertex publishes three versions of a record, and keeps the last that each neighbour sent.
That is right with --links fifo. The file is also its own checker:

locus run --graph path:3 --protocol assumes_order.py --check assumes_order.py --jitter 0.9ms
"""

from locus import Graph, Vertex

VERSIONS = 3


class KeepLatest(Vertex):
    def on_start(self) -> None:
        self.output = [0] * self.degree
        for version in range(1, VERSIONS + 1):
            self.broadcast(version)

    def on_message(self, port: int, message: int) -> None:
        self.output[port] = message  # The mistake: the last to arrive need not be the newest.


def check(graph: Graph, outputs: list[list[int]]) -> None:
    for v in graph.vertices:
        for u, version in zip(graph.neighbours[v], outputs[v], strict=True):
            assert version == VERSIONS, (
                f"vertex {graph.names[v]} holds version {version} from {graph.names[u]}, "
                f"not {VERSIONS}")
