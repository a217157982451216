mode: overlay
