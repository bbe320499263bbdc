"""The search, written once and bound to a game when it is compiled. rules.pyi is the contract."""
