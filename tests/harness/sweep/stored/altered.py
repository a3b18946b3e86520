import collections

from locus import Vertex

Vote = collections.namedtuple("Vote", "term")


class Altered(Vertex):
    def on_start(self):
        if self.id == 0 and self.params["send"] == "far":
            self.send_to(2, 1)
        elif self.id == 0:
            self.broadcast(Vote(1) if self.params["send"] == "class" else (1,))

    def on_receive(self, sender, message):
        pass

    def on_message(self, port, message):
        pass
