"""Wrong under --links raw: it floods once, and assumes that no message is lost.

Order and duplicates do it no harm. The file is also its own checker:

locus run --graph cycle:6 --protocol assumes_no_loss.py --check assumes_no_loss.py \
    --links raw --loss 40%
"""

from locus import Graph, Vertex


class FloodOnce(Vertex):
    output = 0

    def on_start(self) -> None:
        if self.is_root:
            self.learn()

    def on_message(self, port: int, message: bool) -> None:
        self.learn()

    def learn(self) -> None:
        if not self.output:
            self.output = 1
            self.broadcast(True)  # The mistake: nothing is acknowledged or sent again.


def check(graph: Graph, outputs: list[int]) -> None:
    for name, informed in zip(graph.names, outputs):
        assert informed == 1, f"the news never reached vertex {name}"
