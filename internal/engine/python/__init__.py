"""Loads one module, rewritten, and runs plans against it. It uses the standard library alone.

The Python files below this folder are unpacked together, as the package assay_worker.
The folder types has no __init__.py, with which it would hide the standard library's from a Python started here.
"""
