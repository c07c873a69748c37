"""What a test finds around it when pytest runs it."""
