"""Each module adds one group of actions and panels to a window, in `install(window)`."""
