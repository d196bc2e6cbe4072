"""Which objectives an item assesses, and which concepts it tests."""
