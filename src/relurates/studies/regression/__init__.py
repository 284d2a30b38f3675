"""The regression study: §4 of the ReLU^k paper."""
