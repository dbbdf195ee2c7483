"""English messages about refactoring JavaScript and TypeScript."""

MESSAGES = {
    "javascript.small_tag": "{file} uses it as a JSX tag, where {name} would mean an HTML element. Choose a name that starts with a capital.",
    "javascript.other_kind": "{file} cannot take this code from {origin}: they differ in language, in module system or in how they export. Choose a file of the same kind, or a new one with the same suffix.",
}
