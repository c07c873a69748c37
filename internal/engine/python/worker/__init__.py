"""Runs plans, confined, and encodes what they show."""
