"""Where pictures come from: cameras, streams, videos and photos."""
