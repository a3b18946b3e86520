import collections
import enum

from locus import Vertex

Vote = collections.namedtuple("Vote", "term level")


class Level(enum.IntEnum):
    LOW = 1


class Voter(Vertex):
    def on_start(self):
        self.set_timer(0.001, Vote(7, Level.LOW))

    def on_timer(self, timer):
        self.broadcast([timer, Vote(8, Level.LOW), Level.LOW])

    def on_message(self, port, message):
        self.output = repr(message)
