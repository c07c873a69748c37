"""Meets an application by its entry points, in an environment that its tests set up."""
