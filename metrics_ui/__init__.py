"""The app and the command line, on top of `metrics_core`."""
