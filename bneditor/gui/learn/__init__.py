"""The Learn dialog. `survey` and `work` run away from the window, and import no Qt."""
