"""The workbench protocol: AG-UI over server-sent events."""
