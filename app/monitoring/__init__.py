"""What the service tells whoever runs it: logs and metrics."""
