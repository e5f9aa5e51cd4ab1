"""The service: it owns policy, relays what workers say, and reads no transcript."""
