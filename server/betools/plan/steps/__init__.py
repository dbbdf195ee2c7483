"""Each kind of edit, as a step that adds its actions to a plan."""
