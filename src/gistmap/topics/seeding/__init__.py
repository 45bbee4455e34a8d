"""Topics that the user asks for."""
