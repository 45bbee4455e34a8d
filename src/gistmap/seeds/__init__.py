"""Topics that the user asks for: the codes of a codebook."""
