"""Line loss: what each 台区 should lose, and which ones lose more."""
