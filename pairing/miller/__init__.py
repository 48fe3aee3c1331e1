"""Pairings: from their definitions, and by lines, Miller loops and final exponentiations."""
