"""The screens, each in an esper world of its own."""
