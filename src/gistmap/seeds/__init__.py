"""Topics that the user asks for, and how well texts match them."""
