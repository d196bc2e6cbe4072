"""What a document states about a drug's target, a cause or a contraindication."""
