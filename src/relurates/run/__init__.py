"""One run of the workflow: its config, what it has to do, and the frame of its jobs."""
