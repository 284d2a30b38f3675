"""What the three studies of learning curves share: variants and yardsticks, and the way from their cells to curves."""
