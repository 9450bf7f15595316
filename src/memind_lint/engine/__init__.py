"""Runs rules over subjects and turns their problems into findings. It knows nothing of OpenAPI."""
