"""The register: a school's concepts, and the links from passages that teach them."""
