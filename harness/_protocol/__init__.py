"""The JSON-lines protocol, by which the audit and the gate speak to a program."""
