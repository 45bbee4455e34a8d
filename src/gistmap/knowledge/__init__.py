"""WordNet and Wikipedia packs."""
