"""The language server: the command's findings and fixes, for what an editor holds."""
