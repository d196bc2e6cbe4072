"""A curriculum from Ilios: its Curriculum Inventory XML, or a curriculum report as CSV."""
