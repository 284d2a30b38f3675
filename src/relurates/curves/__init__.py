"""What measured errors say: comparisons, rates, forecasts, needed sizes and margin exponents."""
