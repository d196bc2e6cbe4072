"""What software proposes: ILOs, framework entries, concepts, and a chunk's session."""
