"""Many small cells, each with its own result file, trained in a few long jobs."""
