"""Whether a yes-or-no model treats groups of people alike."""
