"""Features, networks and calibration: arrays in, arrays out."""
