"""The legacy forms of Mongolian, a module each: its range and its chart."""
