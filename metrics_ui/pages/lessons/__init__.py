"""The editor in which a teacher makes a lesson, and the drafts that the browser keeps."""
