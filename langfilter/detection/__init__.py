"""From text to a Verdict: the Detector, and the Japanese and Mongolian methods."""
