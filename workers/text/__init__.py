"""Text made ready for people: titles, Markdown and slices. It knows no agent."""
