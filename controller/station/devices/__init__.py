"""The station's readers, buttons, cameras and screen."""
