"""Reads controller code, without running it, into facts that do not depend on its language."""
