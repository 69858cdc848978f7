"""How puzzle elements look. The module named after an entity's type holds its `Look`; see `render.looks.elements`.

All share one language: coral waits and mint is on, a diamond marks what a signal starts or ends at, and yellow moves
you. A look is a function of the snapshot alone, so it is right in any portal view and after any restart.
"""
