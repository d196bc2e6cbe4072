"""HTTP: routes with declared rules, tokens, problem details and calls between services."""
