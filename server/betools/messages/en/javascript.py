"""English messages about refactoring JavaScript and TypeScript."""

MESSAGES = {
    "javascript.small_tag": "{file} uses it as a JSX tag, where {name} would mean an HTML element. Choose a name that starts with a capital.",
    "javascript.other_kind": "{file} cannot take this code from {origin}: they differ in language, in module system or in how they export. Choose a file of the same kind, or a new one with the same suffix.",
    "javascript.hides": "{file} would take the place of {hidden} in the imports that leave out its ending. Move the code into {hidden}, or choose another name.",
    "javascript.unspellable": "An import would have to spell {specifier}, where {mark} has a meaning of its own. Choose a path without it.",
}
