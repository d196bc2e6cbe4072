"""How pages are routed, and the routes that scripts and browsers use beside them."""
