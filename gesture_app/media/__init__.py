"""Images, videos, cameras and streams, decoded into upright frames."""
