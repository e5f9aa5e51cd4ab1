"""Who may come in: whoever has the secret, and paired devices."""
