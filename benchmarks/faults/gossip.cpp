// The root starts ten rumours of 100 bytes. Each vertex passes each on to four random neighbours.
#include <locus/protocols/interface/plugin.hpp>

class Gossip {
 public:
  explicit Gossip(const locus::Local& local) : is_root_(local.is_root()) {}

  void on_start(locus::Reaction& reaction) {
    for (unsigned rumour = 0; is_root_ && rumour < 10; ++rumour) {
      locus::Message message;
      while (message.bits() < 800) message.put(rumour, 32);
      on_message(reaction, 0, message);
    }
  }
  void on_message(locus::Reaction& reaction, locus::Port /*port*/, const locus::Message& message) {
    const unsigned rumour = 1U << message.peek(0, 32);
    if ((known_ & rumour) != 0) return;
    known_ |= rumour;
    for (int i = 0; i < 4; ++i) reaction.send(reaction.random().below(reaction.degree()), message);
  }
  unsigned output() const { return known_; }

 private:
  bool is_root_;
  unsigned known_ = 0;
};

LOCUS_PLUGIN(Gossip)
