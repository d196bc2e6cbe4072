"""The stores as plain processes, from conda-forge and Maven packages in the user's cache."""
