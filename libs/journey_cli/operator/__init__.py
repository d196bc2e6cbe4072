"""An operator's commands for a deployed installation."""
