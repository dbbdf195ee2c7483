"""What every part needs: the time limit, lines and byte ranges, and tree-sitter's trees."""
