"""Whether anything but the words tells a bot from a person. The method is in docs/audit.md."""
