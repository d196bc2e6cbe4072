"""`journey extract`: what needs no running stack."""

import cyclopts

app = cyclopts.App(name="extract", help="Find what a parsed file teaches, with no stack running.")
