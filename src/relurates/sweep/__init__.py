"""Many small cells, each with its own result file, computed in a few long jobs."""
