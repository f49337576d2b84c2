"""A metric written as a few lines of ordinary arithmetic: `@mc.metric`, and what its function may use."""
