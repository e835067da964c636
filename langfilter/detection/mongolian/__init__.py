"""The Mongolian frequency matcher (patent CN104598593), for both scripts."""
