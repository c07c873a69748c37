"""Adds probes and mutants to the source as it is imported."""
