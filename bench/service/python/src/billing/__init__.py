"""Invoicing for a small subscription business."""
