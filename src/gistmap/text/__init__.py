"""Language, tokens, phrases and boilerplate."""
