"""The heads judge and link the stretches that the decoder proposes."""
