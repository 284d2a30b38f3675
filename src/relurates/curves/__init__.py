"""What measured errors say: a rate, a needed sample size, a margin exponent."""
