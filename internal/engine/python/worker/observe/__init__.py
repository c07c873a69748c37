"""Runs the project's own tests on the rewritten source, and writes the record that the package observed reads."""
