"""The pages, each with its state beside the code that writes its HTML."""
