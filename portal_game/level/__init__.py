"""Level and script files: reading, checking and compiling them."""
