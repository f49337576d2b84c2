"""Homework: what a teacher sets, each student's variant of it, and the files that a class needs."""
