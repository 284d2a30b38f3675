"""The config file as typed models: its keys, defaults and limits."""
