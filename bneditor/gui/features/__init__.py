"""Each module adds one group of actions and panels to a window, in `install(window)`."""

# In the order in which their actions stand within a group of a menu.
FEATURES = (
    "files",
    "analyses",
    "arcs",
    "arranging",
    "canvas_menus",
    "compare",
    "desktop",
    "drawing",
    "evidence",
    "export",
    "families",
    "figures",
    "help",
    "history",
    "inspecting",
    "learn",
    "plates",
    "problems",
    "queries",
    "recovery",
    "tables",
    "templates",
    "viewing",
)
