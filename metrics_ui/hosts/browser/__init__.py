"""The static site, which runs the app in the browser."""
