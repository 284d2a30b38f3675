# Text and images, which golden.py writes. The linear model does not depend on how round-off turns their components.

curve:
  yardsticks: []
  variants: {linear: {learner: {kind: linear}}}
  problems:
    noted: {path: MEDIA/notes.csv, label: is_even, split: random, sizes: 30, seeds: 1}
