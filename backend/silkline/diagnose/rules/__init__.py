"""The rules: a folder for each family of errors, a file for each topic. See docs/internals/rules.md."""
