"""What the two studies of learning curves share: variants, yardsticks, and their tables, figure and sentences."""
