"""Sessions and objectives that syllabi and lectures state, as proposals in a plan."""
