"""The model APIs that agents call. Each converts a request to Anthropic's form, and a `Step` to its own."""
