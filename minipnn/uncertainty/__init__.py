"""How far to trust a prediction: `intervals` for a GRNN, and `novelty` for any kernel network.

Both compare a new row with held-out training rows. That `calibration` is computed on first use.
"""
