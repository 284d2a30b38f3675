"""The approximation study: §2, §3 and Corollaries 4.5 and 4.9 of the ReLU^k paper."""
