"""From raw texts to the terms and vectors that a model scores."""
