"""What was erased or withdrawn since a backup stays so when that backup is restored."""
