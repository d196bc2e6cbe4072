"""The register of concepts, the links that teach them, and their verification."""
