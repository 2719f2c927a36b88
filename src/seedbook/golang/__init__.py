"""What can be known about Go text, whole or cut off."""
