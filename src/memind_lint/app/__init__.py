"""The one entry point that the command, the language server and library users all call."""
