"""Django sites."""
