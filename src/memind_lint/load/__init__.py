"""Reads and writes files: JSON and YAML as plain values that can say where they were written."""
