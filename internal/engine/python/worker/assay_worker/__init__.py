"""Loads one module, rewritten, and runs plans against it. It uses the standard library alone."""
