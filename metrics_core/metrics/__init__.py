"""The metrics, a folder for each family. Each builds its graph and says how to walk through it."""
