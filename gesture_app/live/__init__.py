"""The running loops behind the window, watch and classify."""
