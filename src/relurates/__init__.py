"""How fast does a ReLU network's error fall, and does that match the theory?"""
