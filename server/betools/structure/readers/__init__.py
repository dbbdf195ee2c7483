"""One reader for each family of languages, built from the folders beside this one."""
