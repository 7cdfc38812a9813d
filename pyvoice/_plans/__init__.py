"""From a function's arguments to a cached plan of the core, and running it."""
