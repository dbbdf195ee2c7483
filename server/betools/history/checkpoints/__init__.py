"""Checkpoints: records of all of a project's files, whoever changes them later."""
