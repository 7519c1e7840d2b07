"""Command-line options and process integration, shared by both programs."""
