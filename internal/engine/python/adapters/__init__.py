"""All that the worker knows of test frameworks and libraries."""
